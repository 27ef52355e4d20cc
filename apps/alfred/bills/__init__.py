"""The clerk of lesson 22, finished: a folder of bills to a spreadsheet. See docs/bills.md."""
