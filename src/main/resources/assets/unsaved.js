// Whether a form holds work that would be lost. A form that the server refused does from the start.
export function isUnsaved(form) {
  return form.dataset.unsaved === "true" || [...form.elements].some(isChanged);
}

function isChanged(control) {
  if (control.type === "checkbox") return control.name !== "" && control.checked !== control.defaultChecked;
  if (control.matches("select"))
    return (
      control.selectedIndex !==
      Math.max(
        0,
        [...control.options].findIndex((option) => option.defaultSelected),
      )
    );
  return control.matches("input, textarea") && control.value !== control.defaultValue;
}
