package admin_test

import (
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

func TestTheAdminMakesNoTwinsButEditsThoseOfTheAPI(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	twins := s.API.Do("PUT /products/mug", `{"name": "Mug", "vat_rate": "22", "variants": [
		{"sku": "MUG", "price": 1, "options": {"Size": "S"}},
		{"sku": "TWIN", "price": 1, "options": {"Size": "S"}},
		{"sku": "L", "price": 1, "options": {"Size": "L"}}]}`)
	Equal(t, "the API's answer", twins.Status, 200)
	owner.Submit(mugPage, mugPage+"/variants", "option_value-0", "l").WantText(t, "the variant L has these options already")
	owner.Submit(mugVariant, "/admin/variant", "option_value-0", "L").WantText(t, "the variant L has these options already")
	owner.Submit(mugVariant, "/admin/variant", "price", "5")
	Equal(t, "variants", s.Books.Column(`select sku || price || options from variants order by position`),
		[]string{`MUG500{"Size":"S"}`, `TWIN1{"Size":"S"}`, `L1{"Size":"L"}`})
}
