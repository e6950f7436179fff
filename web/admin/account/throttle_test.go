package account

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"

	. "semel/internal/testkit"
	"semel/web/admin/kit"
	"semel/web/page"
)

func TestTheThrottleCountsByNetworkAndByAccount(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		peer, email string
		allowed     int
	}{
		"one account from one subscriber": {"[2001:db8::%d]:1", "a%.0s", 5},
		"many accounts from one address":  {"192.0.2.1:%d", "a%s", 20},
		"one account from many addresses": {"192.0.2.%d:1", "a%.0s", 50},
		"nothing in common":               {"192.0.2.%d:1", "a%s", 100},
	} {
		throttle, allowed := page.NewThrottle[kit.ThrottleKey](new(Clock).Now, ThrottleWindow), 0
		for i := range 100 {
			network := page.Network(echo.New().NewContext(&http.Request{RemoteAddr: fmt.Sprintf(test.peer, i)}, nil))
			if throttle.Charge(limitsFor(network, fmt.Sprintf(test.email, fmt.Sprint(i)), "hash")) == 0 {
				allowed++
			}
		}
		Equal(t, name, allowed, test.allowed)
	}
}
