package export

import (
	"strconv"
	"strings"
	"time"

	"semel/orders/money"
	"semel/orders/tax"
)

// cell is a value to write. A workbook stores the number if the cell has a format, and the text otherwise.
type cell struct {
	text   string
	number float64
	format string
}

func textCell(text string) cell { return cell{text: text} }

func flagCell(isSet bool) cell {
	if isSet {
		return textCell("yes")
	}
	return textCell("no")
}

func countCell(count int64) cell { return cell{strconv.FormatInt(count, 10), float64(count), "0"} }

func timeCell(at time.Time) cell {
	const secondsADay, daysBeforeUnix = 24 * 60 * 60, 25569
	_, offset := at.Zone()
	return cell{at.Format(time.DateTime), float64(at.Unix()+int64(offset))/secondsADay + daysBeforeUnix, "yyyy-mm-dd hh:mm"}
}

func dayCell(day time.Time) cell {
	return cell{day.Format(time.DateOnly), timeCell(day).number, "yyyy-mm-dd"}
}

// The widths of a workbook's columns.
const (
	narrow = 11
	medium = 20
	wide   = 36
)

func amountCell(minorUnits int64, currency string) cell {
	text, _ := money.PlainAmount(minorUnits, currency, ".") // A shop's currency is a known one.
	number, _ := strconv.ParseFloat(text, 64)               // Only for the workbook, which knows no other numbers.
	format := "0"
	if _, decimals, has := strings.Cut(text, "."); has {
		format += "." + strings.Repeat("0", len(decimals))
	}
	return cell{text, number, format}
}

// priceCell has a fourth decimal in a currency of three, so that 1.234 cannot be read as thousands.
func priceCell(minorUnits int64, currency string) cell {
	price := amountCell(minorUnits, currency)
	if price.format == "0.000" {
		return textCell(price.text + "0")
	}
	return price
}

func rateCell(rate tax.Rate) cell {
	if number, _ := strconv.ParseFloat(rate.String(), 64); number == 0 || number >= 1 {
		return cell{rate.String(), number, "General"}
	}
	return textCell(rate.String() + "%") // A bare 0.9 would be read as 90%.
}
