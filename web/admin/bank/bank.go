// Package bank serves the admin's section for bank statements.
package bank

import (
	"strconv"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/bank"
	"semel/orders/check"
	"semel/orders/sheet"
	"semel/store"
	"semel/store/bankdb"
	view "semel/templates/admin/bank"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

// Routes returns the section's pages and forms.
func Routes() []kit.Route {
	previewPath := func(id string) string { return ui.StatementsPath + "/" + id }
	return []kit.Route{
		kit.Page("/bank", access.Accountant, showMovements),
		kit.Page("/bank/:id", access.Accountant, showMovement),
		kit.Page("/statements/:upload", access.Owner, kit.InTurn(previewStatement)),

		kit.FileForm("/statements", access.Owner, kit.InTurn(kit.KeepUpload(showMovements, previewPath)), sheet.MaxBytes),
		kit.Form("/statements/:upload", access.Owner, kit.InTurn(importStatement)),
		kit.Form("/bank/:id/accept", access.Owner, accept),
		kit.Form("/bank/:id/split", access.Owner, split),
		kit.Form("/bank/:id/ignore", access.Owner, ignore),
		kit.Form("/bank/:id/undo", access.Owner, undo),
	}
}

func showMovements(r *kit.Request) error {
	r.Frame.Here.Path = ui.BankPath
	filter := bank.Filter{OnlyOpen: r.QueryParam("tab") != view.AllTab, Search: r.QueryParam("q")}
	found, err := r.Store.Movements(r.Ctx(), filter, r.Paging())
	if err != nil {
		return err
	}
	leftovers, err := r.Store.Leftovers(r.Ctx())
	if err != nil {
		return err
	}
	return r.Show(view.MovementsPage(r.Frame, leftovers, found.Items, found.NextCursor))
}

func showMovement(r *kit.Request) error {
	r.Frame.Here.Path = ui.MovementPath(r.ID())
	movement, err := r.Store.Movement(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	return r.Show(view.MovementPage(r.Frame, movement))
}

// hidden reads a number that the page has put in its form.
func hidden(r *kit.Request, name string) int64 {
	number, _ := strconv.ParseInt(r.Field(name), 10, 64) // The rules refuse 0.
	return number
}

// accept settles a movement as a proposal has shown it.
func accept(r *kit.Request) error {
	var shares []bank.Share
	for suffix := range r.Reader().Rows("order") {
		shares = append(shares, bank.Share{
			OrderNumber: hidden(r, "order"+suffix), Amount: hidden(r, "amount"+suffix), PaymentID: r.Field("payment" + suffix),
			Due: check.Optional[int64]{Set: r.Field("due"+suffix) != "", Value: hidden(r, "due"+suffix)},
		})
	}
	return kit.Save(r, showMovement, nil, bankdb.Settle(r.ID(), hidden(r, "rest"), shares), ui.BankPath, "settled")
}

func split(r *kit.Request) error {
	form := r.Reader()
	var shares []bank.Share
	for suffix := range form.Rows("order") {
		if r.Typed("order"+suffix)+r.Typed("amount"+suffix) == "" && suffix != ui.RowSuffix(0) {
			continue
		}
		number, isNumber := orders.ParseNumber(r.Typed("order" + suffix))
		share := bank.Share{OrderNumber: number, Amount: form.Amount("amount" + suffix)}
		form.Require("order"+suffix, "amount"+suffix)
		form.CheckRead("order"+suffix, isNumber)
		form.CheckRead("amount"+suffix, share.Amount > 0)
		shares = append(shares, share)
	}
	return kit.Save(r, showMovement, form.Mistakes, bankdb.Settle(r.ID(), hidden(r, "rest"), shares), ui.MovementPath(r.ID()), "settled")
}

func ignore(r *kit.Request) error {
	return kit.Save(r, showMovement, nil, bankdb.Ignore(r.ID()), ui.BankPath, "movement_ignored")
}

func undo(r *kit.Request) error {
	return kit.Save(r, showMovement, nil, bankdb.Undo(r.ID()), ui.MovementPath(r.ID()), "movement_opened")
}

func readLayout(r *kit.Request) sheet.StatementLayout {
	return sheet.StatementLayout{
		Layout: r.Layout(sheet.StatementFields()), Dates: sheet.DayOrder(r.QueryParam("dates")), OnlyCredits: r.QueryParam("only_credits") != "",
	}
}

func previewStatement(r *kit.Request) error {
	upload, err := r.OpenUpload()
	if err != nil {
		return err
	}
	var preview bank.Preview
	file, err := r.Store.ReadStatement(r.Ctx(), upload.Content, readLayout(r))
	if err == nil {
		preview, err = r.Store.PreviewStatement(r.Ctx(), &file.Statement)
	}
	if err := r.NoteFileProblem(err); err != nil {
		return err
	}
	return r.Show(view.PreviewPage(r.Frame, upload.Name, file, preview))
}

func importStatement(r *kit.Request) error {
	submission := kit.Submission[bank.Preview]{Page: previewStatement, Next: kit.DoneTo[bank.Preview](ui.BankPath, "statement")}
	submission.Arrive = func(location string, _ bool) error {
		if err := r.AllowLongWork(); err != nil {
			return err
		}
		if err := r.Store.MatchCertain(r.Ctx(), r.Caller().Actor); err != nil {
			return err
		}
		return r.SeeOther(location)
	}
	return kit.ImportUpload(r, submission, func(content []byte) (store.Change[bank.Preview], sheet.Problems, error) {
		file, err := r.Store.ReadStatement(r.Ctx(), content, readLayout(r))
		return bankdb.Import(file), file.Problems, err
	})
}
