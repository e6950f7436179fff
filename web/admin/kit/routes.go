package kit

// Routes are those of a section, for users who are signed in. Their paths lie under the admin's.
type Routes struct {
	Pages     map[string]Handler
	Forms     map[string]Handler
	FileForms map[string]FileForm
}

// FileForm is a form that carries files of up to some size in all.
type FileForm struct {
	Act      Handler
	MaxBytes int64
}
