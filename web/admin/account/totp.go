package account

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/pquerna/otp/hotp"

	"semel/orders/check"
	"semel/store/accessdb"
	view "semel/templates/admin/account"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const (
	codeSeconds = 30
	// secretLength is 160 bits in base32.
	secretLength = 32
)

// stepOfCode returns the time step whose code the form holds, or 0. A phone's clock may be one step off.
func stepOfCode(r *kit.Request, secret string) int64 {
	code, now := strings.ReplaceAll(r.Field("one_time_password"), " ", ""), r.Frame.Now.Unix()/codeSeconds
	for step := now + 1; step >= now-1; step-- {
		if hotp.Validate(code, uint64(step), secret) { //nolint:gosec // It is after 1970.
			return step
		}
	}
	return 0
}

// showTOTP stores nothing: the secret counts only once a code has shown that the phone has it.
func showTOTP(r *kit.Request) error {
	r.Frame.Here.Path = ui.TOTPPath
	return r.Show(view.TOTPPage(r.Frame, cmp.Or(r.Field("totp_password"), (rand.Text() + rand.Text())[:secretLength])))
}

func startTOTP(r *kit.Request) error {
	secret := r.Field("totp_password")
	if len(secret) != secretLength || stepOfCode(r, secret) == 0 {
		return r.ShowMistakes(showTOTP, check.Invalid{{Field: "one_time_password", Fault: check.Malformed}})
	}
	return withPassword(r, showTOTP, accessdb.SetTOTP(r.SignIn, secret), "totp_on")
}

func endTOTP(r *kit.Request) error {
	return withPassword(r, showAccount, accessdb.SetTOTP(r.SignIn, ""), "totp_off")
}
