package erptest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"semel/internal/testkit"
)

// odooPriceDecimals is the accuracy of prices that the docs ask for.
const odooPriceDecimals = 4

// load imports one record. It reports a refusal inside a 200, as Odoo does.
func (e *FakeOdoo) load(model string, call odooCall) row {
	values, lines := row{}, make([]row, len(call.Data))
	for i, cells := range call.Data {
		lines[i] = row{}
		for k, cell := range cells {
			path, ofLine := strings.CutPrefix(call.Fields[k], "order_line/")
			switch {
			case cell == "" || path == "id":
			case ofLine:
				e.convert("sale.order.line", lines[i], path, cell)
			case i > 0:
				panic("the fake imports one record at a time")
			default:
				e.convert(model, values, path, cell)
			}
		}
	}
	externalID := call.Data[0][0]
	switch existing := e.get(model, e.externalIDs[externalID]); {
	case existing != nil && call.Context.Mode == "update" && call.Context.Noupdate: // The record stays as it is.
	case existing != nil:
		maps.Copy(existing, values)
		if model == "sale.order" { // An update adds the lines again.
			existing["amount_total"] = existing["amount_total"].(float64) + e.total(lines)
		}
	case model == "sale.order" && e.refuseSales:
		return row{"ids": false, "messages": []row{{"type": "error", "message": "Closed for stocktaking"}}, "nextrow": 0}
	case !call.Context.SkipVAT && !isSoundVAT(values["vat"]):
		message := fmt.Sprintf("The VAT number %s is not valid.", values["vat"])
		return row{"ids": false, "messages": []row{{"type": "error", "message": message}}, "nextrow": 0}
	case model == "sale.order":
		values["partner_invoice_id"] = values["partner_id"]
		name := fmt.Sprintf("S%05d", len(e.rows[model])+1)
		maps.Copy(values, row{"name": name, "state": "draft", "currency_id": 1.0, "amount_total": e.total(lines)})
		e.externalIDs[externalID] = e.add(model, values)
	default:
		if email, has := values["email"].(string); has {
			values["email_normalized"] = strings.ToLower(email)
		}
		e.externalIDs[externalID] = e.add(model, values)
	}
	return row{"ids": []float64{e.externalIDs[externalID]}, "messages": []row{}, "nextrow": 0}
}

func (e *FakeOdoo) convert(model string, values row, path, cell string) {
	field, byID := strings.CutSuffix(path, "/.id")
	linked, known := odooFields[model][field]
	values[field] = cell
	if byID {
		values[field] = number(cell)
	}
	if !known || byID != (linked != "") || (byID && e.get(linked, values[field]) == nil) {
		panic(fmt.Sprintf("%s cannot take %q as %s", model, cell, path))
	}
}

func number(cell any) float64 { return testkit.Must(strconv.ParseFloat(cell.(string), 64)) }

// total rounds each tax once, as Odoo's "round globally" does.
func (e *FakeOdoo) total(lines []row) float64 {
	amounts := map[float64]float64{}
	for _, line := range lines {
		scale := math.Pow10(odooPriceDecimals)
		amounts[line["tax_ids"].(float64)] += math.Round(number(line["price_unit"])*scale) / scale * number(line["product_uom_qty"])
	}
	var sum int64
	for id, amount := range amounts {
		sum += cents(amount)
		if tax := e.get("account.tax", id); tax["price_include"] == false {
			sum += cents(amount * tax["amount"].(float64) / 100)
		}
	}
	return float64(sum) / 100
}

// isSoundVAT does for German numbers what Odoo does for every country's: it works out the check digit.
func isSoundVAT(cell any) bool {
	vatID, _ := cell.(string)
	digits, isGerman := strings.CutPrefix(vatID, "DE")
	sum := 5
	for _, digit := range digits {
		sum = (cmp.Or(sum, 10)*2%11 + int(digit-'0')) % 10
	}
	return !isGerman || sum == 1
}
