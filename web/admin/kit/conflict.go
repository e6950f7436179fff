package kit

import (
	"net/http"

	"semel/orders/check"
	"semel/orders/merchant"
	"semel/store"
	"semel/store/settingsdb"
	"semel/templates/admin/ui"
	"semel/web/page"
)

// Guard refuses a form's change if what the form edits was changed after it was opened. Current reads the record, and
// digest is the function that the page used for [ui.Frame.EditForm]. A post without a digest is not guarded.
func Guard[R, T any](r *Request, current store.Change[R], digest func(R) string, change store.Change[T]) store.Change[T] {
	posted := r.Field(ui.DigestField)
	if posted == "" {
		return change
	}
	return store.IfUnchanged(current, func(record R) bool { return digest(record) == posted }, change)
}

// GuardSettings is [Guard] for a form made by [ui.Frame.SettingsForm].
func GuardSettings[T any](r *Request, change store.Change[T]) store.Change[T] {
	action := r.Request().URL.Path
	digest := func(settings merchant.Settings) string { return ui.SettingsDigest(action, settings) }
	return Guard(r, settingsdb.CurrentSettings(), digest, change)
}

// showConflict shows a form again with what was typed, and with what was changed meanwhile.
func (r *Request) showConflict(show Handler, problem string) error {
	// The change may be newer than the settings that this request began with.
	settings, err := r.Store.Settings(r.Ctx())
	if err != nil {
		return err
	}
	r.Frame.Shop = settings
	r.Frame.Posted.Conflict = true
	r.Frame.Posted.Mistakes = r.passwordsToRetype()
	return r.ShowAgain(show, http.StatusUnprocessableEntity, problem)
}

// passwordsToRetype asks again for the passwords that were typed. No page repeats a password,
// and an empty field keeps the stored one, so the next save would drop the new one unnoticed.
func (r *Request) passwordsToRetype() (mistakes check.Invalid) {
	repeated := page.WithoutPasswords(r.PostedFields())
	for name := range r.PostedFields() {
		if !repeated.Has(name) && r.Field(name) != "" {
			mistakes = append(mistakes, check.FieldError{Field: name, Fault: check.Required})
		}
	}
	return mistakes
}
