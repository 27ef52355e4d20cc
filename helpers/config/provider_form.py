"""The form that `choose_provider` shows. Only its Save button changes a setting."""

import html
import sys
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from helpers.config import choosing
from helpers.config.errors import CourseError
from helpers.config.settings import KEY_NAMES, PROVIDERS


class ProviderForm:
    def __init__(self) -> None:
        present = choosing.present_choice()
        shown = present.provider if present.provider in PROVIDERS else "recorded"
        self.provider = widgets.Dropdown(description="Provider", options=PROVIDERS, value=shown)
        self.model = widgets.Text(description="Model", placeholder="The provider's default")
        self.address = widgets.Text(description="Address", placeholder="The provider's default")
        self.key = widgets.Password(description="Key")
        self.button = widgets.Button(description="Save", button_style="primary")
        self.status = widgets.HTML(f"The provider is <b>{html.escape(present.provider[:24])}</b>.")
        self._fill_in()
        self.provider.observe(self._fill_in, "value")
        self.button.on_click(self._save)

    def show(self) -> None:
        fields = [self.provider, self.model, self.address, self.key]
        display(widgets.VBox([*fields, self.button, self.status]))

    def _fill_in(self, _: Any = None) -> None:
        """Show the fields that this provider takes, with nothing left over from another."""
        provider, present = self.provider.value, choosing.present_choice()
        choice = present if provider == present.provider else choosing.Choice(provider)
        self.model.value, self.address.value, self.key.value = choice.model, choice.base_url, ""
        for field in (self.model, self.address):
            field.layout.display = "none" if provider == "recorded" else None
        # Colab would save a key in the notebook, with the form.
        takes_key = provider in KEY_NAMES and "google.colab" not in sys.modules
        self.key.layout.display = None if takes_key else "none"
        if takes_key:
            is_kept = not choosing.lacks_key(choice)
            self.key.placeholder = "Saved; type to replace it" if is_kept else KEY_NAMES[provider]

    def _save(self, _: Any) -> None:
        provider, key = self.provider.value, self.key.value
        self.key.value = ""
        try:
            choosing.save(choosing.Choice(provider, self.model.value, self.address.value, key))
        except CourseError as error:
            self.status.value = f"<b>Not saved.</b> {html.escape(str(error))}"
        else:
            self.status.value = f"The provider is now <b>{provider}</b>. {choosing.SAVED}"
            self._fill_in()
