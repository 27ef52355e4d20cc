"""A shop's assistant, as a service. The README says which file does what."""
