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

// codeStep returns the time step of the posted code, or 0 if the code is wrong. A phone's clock may be one step off.
func codeStep(r *kit.Request, secret string) int64 {
	code := strings.ReplaceAll(r.Field("one_time_password"), " ", "")
	now := r.Frame.Now.Unix() / codeSeconds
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
	step := codeStep(r, secret)
	if len(secret) != secretLength || step == 0 {
		return r.ShowMistakes(showTOTP, check.Invalid{{Field: "one_time_password", Fault: check.Malformed}})
	}
	return saveWithPassword(r, showTOTP, accessdb.SetTOTP(r.SignIn, secret, step), "totp_on")
}

func endTOTP(r *kit.Request) error {
	return saveWithPassword(r, showAccount, accessdb.SetTOTP(r.SignIn, "", 0), "totp_off")
}
