// Package overview serves the admin's section for the first page.
package overview

import "semel/web/admin/kit"

// Routes returns the section's pages and forms.
func Routes() kit.Routes {
	return kit.Routes{
		Pages: map[string]kit.Handler{
			"":  showDashboard,
			"/": showDashboard,
		},
	}
}
