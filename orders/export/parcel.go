package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"semel/orders"
	"semel/orders/desk"
	"semel/orders/merchant"
)

// CourierFileType returns the kind of file that [WriteParcels] writes.
func CourierFileType(courier merchant.Courier) FileType {
	if courier.Format == merchant.Workbook {
		return XLSX
	}
	return CSV
}

// WriteParcels writes the courier's file.
func WriteParcels(w io.Writer, courier merchant.Courier, parcels []desk.Parcel) error {
	columns := make([]column[desk.Parcel], len(courier.Columns))
	for i, c := range courier.Columns {
		columns[i] = column[desk.Parcel]{c.Header, medium, func(p desk.Parcel) cell {
			made := parcelCell(p, c)
			if made.format != "" {
				made.text = strings.Replace(made.text, ".", courier.Decimal, 1)
			}
			// A courier's program reads a parcel from each line.
			made.text = strings.Join(strings.Fields(made.text), " ")
			return made
		}}
	}
	records := each(parcels)
	if courier.Format == merchant.Workbook {
		return write(w, XLSX, "Parcels", columns, records)
	}
	if !courier.HasHeader {
		for i := range columns {
			columns[i].header = ""
		}
	}
	file := csv.NewWriter(w)
	file.UseCRLF = true
	if courier.Format == merchant.SemicolonCSV {
		file.Comma = ';'
	}
	return writeCSV(file, columns, records)
}

func parcelCell(p desk.Parcel, c merchant.CourierColumn) cell {
	switch c.Field {
	case merchant.ParcelReference:
		return countCell(p.Number)
	case merchant.ParcelKilograms:
		return cell{fmt.Sprintf("%d.%03d", p.Grams()/1000, p.Grams()%1000), float64(p.Grams()) / 1000, "0.000"}
	case merchant.ParcelGrams:
		return countCell(p.Grams())
	case merchant.ParcelValue:
		return amountCell(p.Value(), p.Currency)
	case merchant.ParcelCash:
		if p.Cash() == 0 {
			return cell{}
		}
		return amountCell(p.Cash(), p.Currency)
	default:
		return textCell(parcelText(p, c))
	}
}

func parcelText(p desk.Parcel, c merchant.CourierColumn) string {
	address := p.ShippingAddress
	return map[merchant.ParcelField]string{
		merchant.ParcelRecipient:  p.Recipient(),
		merchant.ParcelCompany:    address.Company,
		merchant.ParcelStreet:     address.Street(),
		merchant.ParcelLine1:      address.Line1,
		merchant.ParcelLine2:      address.Line2,
		merchant.ParcelPostalCode: address.PostalCode,
		merchant.ParcelCity:       address.City,
		merchant.ParcelProvince:   address.Province,
		merchant.ParcelCountry:    address.Country,
		// With its plus, a number would have to be guarded against spreadsheets, and the courier would get the guard too.
		merchant.ParcelPhone:    strings.Replace(p.Customer.Phone, "+", "00", 1),
		merchant.ParcelEmail:    p.Customer.Email,
		merchant.ParcelContents: orders.ListUnits(p.Goods),
		merchant.ParcelMethod:   p.ShippingChoice.Name,
		merchant.ParcelNote:     p.Note,
		merchant.FixedText:      c.Text,
	}[c.Field]
}
