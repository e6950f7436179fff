package kit

// Routes are a section's pages and forms, which need a signed-in user. Their paths are relative to the admin's.
type Routes struct {
	Pages     map[string]Handler
	Forms     map[string]Handler
	FileForms map[string]FileForm
}

// FileForm is a form with files, whose total size is limited.
type FileForm struct {
	Act      Handler
	MaxBytes int64
}
