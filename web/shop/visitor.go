package shop

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/labstack/echo/v4"

	"semel/web/page"
)

const (
	visitorCookie = "semel_visitor"
	visitorMemory = 30 * 24 * time.Hour

	// shortestSecret is the length of what rand.Text returns today.
	shortestSecret = 26
)

// visitorOf names whoever holds the request's cookie, or returns "" if it has
// none. The name owns carts and is the scope of keys. It is a hash, so that a
// copy of the database opens nobody's cart.
func visitorOf(c echo.Context) string {
	if secret := visitorSecret(c); secret != "" {
		return visitorName(secret)
	}
	return ""
}

// welcomeVisitor is visitorOf for the one form that needs no earlier cookie.
func welcomeVisitor(c echo.Context) string {
	secret := visitorSecret(c)
	if secret == "" {
		secret = rand.Text()
	}
	page.SetCookie(c, visitorCookie, secret, visitorMemory)
	return visitorName(secret)
}

func visitorSecret(c echo.Context) string {
	cookie, err := c.Cookie(visitorCookie)
	if err != nil || len(cookie.Value) < shortestSecret {
		return ""
	}
	return cookie.Value
}

func visitorName(secret string) string {
	hash := sha256.Sum256([]byte(secret))
	return "visitor:" + hex.EncodeToString(hash[:16])
}
