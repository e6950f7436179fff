package admin

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/pquerna/otp/hotp"

	"semel/orders/check"
	"semel/store/accessdb"
	view "semel/templates/admin"
)

const (
	codeSeconds = 30
	// secretLength is 160 bits in base32.
	secretLength = 32
)

// stepOfCode returns the time step whose code the form holds, or 0. A phone's clock may be one step off.
func (r *request) stepOfCode(secret string) int64 {
	code, now := strings.ReplaceAll(r.field("one_time_password"), " ", ""), r.frame.Now.Unix()/codeSeconds
	for step := now + 1; step >= now-1; step-- {
		if hotp.Validate(code, uint64(step), secret) { //nolint:gosec // It is after 1970.
			return step
		}
	}
	return 0
}

// showTOTP stores nothing: the secret counts only once a code has shown that the phone has it.
func showTOTP(r *request) error {
	r.frame.Here.Path = view.TOTPPath
	return r.show(view.TOTPPage(r.frame, cmp.Or(r.field("totp_password"), (rand.Text() + rand.Text())[:secretLength])))
}

func startTOTP(r *request) error {
	secret := r.field("totp_password")
	if len(secret) != secretLength || r.stepOfCode(secret) == 0 {
		return r.showMistakes(showTOTP, check.Invalid{{Field: "one_time_password", Fault: check.Malformed}})
	}
	return withPassword(r, showTOTP, accessdb.SetTOTP(r.signIn, secret), "totp_on")
}

func endTOTP(r *request) error {
	return withPassword(r, showAccount, accessdb.SetTOTP(r.signIn, ""), "totp_off")
}
