// Package account serves the admin's section for signing in, and users.
package account

import "semel/web/admin/kit"

// Routes returns the section's pages and forms.
func Routes() kit.Routes {
	return kit.Routes{
		Pages: map[string]kit.Handler{
			"/account/codes": showTOTP,
			"/account":       showAccount,
		},
		Forms: map[string]kit.Handler{
			"/account/password":  changePassword,
			"/account/codes":     startTOTP,
			"/account/codes/end": endTOTP,
			"/sign-out":          signOut,
			"/users":             addUser,
			"/users/reset":       resetUser,
			"/users/remove":      removeUser,
		},
	}
}
