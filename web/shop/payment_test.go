package shop_test

import (
	"encoding/base64"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

func TestABankingAppCanReadTheTransfer(t *testing.T) {
	s := Serve(t)
	id := s.API.PlaceWith(t, 2, `"payment_method": "bank_transfer"`).ID
	s.API.Act(t, id, "payments", `{"amount": 150}`)
	reader := exec.CommandContext(t.Context(), Tool(t, "zbarimg"), "--quiet", "--raw", "--nodbus", "-")
	page := NewVisitor(s.URL).Open(s.PagePath(id))
	picture := regexp.MustCompile(`base64,([^"]+)`).FindStringSubmatch(page.Body)[1]
	reader.Stdin = base64.NewDecoder(base64.StdEncoding, strings.NewReader(picture))
	Equal(t, "the code", string(Must(reader.Output())), "BCD\n002\n1\nSCT\n\nEsempio Srl\n"+IBAN+"\nEUR18.50\n\n\nOrder no. 1\n")
}
