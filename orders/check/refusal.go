package check

import (
	"errors"
	"fmt"
)

// Code names the rule behind a refusal. Programs depend on these names.
type Code string

// The rules that can refuse a well-formed request.
const (
	NotFound             Code = "not_found"
	UnknownSKU           Code = "unknown_sku"
	SKUTaken             Code = "sku_taken"
	OutOfStock           Code = "out_of_stock"
	TotalTooLarge        Code = "total_too_large"
	DuplicateExternalRef Code = "duplicate_external_ref"
	CartFull             Code = "cart_full"
	ReviewChanged        Code = "review_changed"
	KeyNotFailed         Code = "key_not_failed"
	KeyNotStuck          Code = "key_not_stuck"
	PaymentExceedsTotal  Code = "payment_exceeds_total"
	DuplicatePayment     Code = "duplicate_payment"
	AlreadyShipped       Code = "already_shipped"
	AlreadyDelivered     Code = "already_delivered"
	AlreadyCancelled     Code = "already_cancelled"
	AlreadyInvoiced      Code = "already_invoiced"
	NotShipped           Code = "not_shipped"
	DeliveryFinished     Code = "delivery_finished"
	DeliveryNotRefused   Code = "delivery_not_refused"
	DeliveryNotParked    Code = "delivery_not_parked"
	DeliveryWithheld     Code = "delivery_withheld"
	DeliveryReplaced     Code = "delivery_replaced"
	DestinationPaused    Code = "destination_paused"
	DestinationRemoved   Code = "destination_removed"
	FindingNotDismissed  Code = "finding_not_dismissed"
	TimestampInFuture    Code = "timestamp_in_future"
	WrongKind            Code = "wrong_kind"
	PasswordNeeded       Code = "password_needed"
	NoReconcileURL       Code = "no_reconcile_url"
	FindingClosed        Code = "finding_closed"
	NotMissing           Code = "not_missing"
	ClientRevoked        Code = "client_revoked"
	UserExists           Code = "user_exists"
	LinkSpent            Code = "link_spent"
	WrongPassword        Code = "wrong_password"
	LastUser             Code = "last_user"

	UnknownShippingMethod    Code = "unknown_shipping_method"
	CountryNotServed         Code = "country_not_served"
	TooHeavy                 Code = "too_heavy"
	PaymentMethodUnavailable Code = "payment_method_unavailable"
	UnknownCoupon            Code = "unknown_coupon"
	CouponNotValid           Code = "coupon_not_valid"
	CouponUsedUp             Code = "coupon_used_up"
	CouponMinimum            Code = "coupon_minimum"
	RedirectChain            Code = "redirect_chain"
	CouponNotForGoods        Code = "coupon_not_for_goods"
	CouponUsedByBuyer        Code = "coupon_used_by_buyer"
	CurrencyInUse            Code = "currency_in_use"
	VATWouldChange           Code = "vat_would_change"
	NameTaken                Code = "name_taken"
	LastVariant              Code = "last_variant"
	SameOptions              Code = "same_options"
	OverMaximum              Code = "over_maximum"
	LimitReached             Code = "limit_reached"
	FileHasProblems          Code = "file_has_problems"

	NothingDue           Code = "nothing_due"
	RefundExceedsPayment Code = "refund_exceeds_payment"
	RefundSpansPayments  Code = "refund_spans_payments"
	RefundInDoubt        Code = "refund_in_doubt"
	DuplicateRefund      Code = "duplicate_refund"
	RestockExceedsOrder  Code = "restock_exceeds_order"
	InvoicedByERP        Code = "invoiced_by_erp"
	SellerMissing        Code = "seller_missing"
	BillingMissing       Code = "billing_missing"
	ZeroVATUnexplained   Code = "zero_vat_unexplained"
	KeysNeeded           Code = "keys_needed"
	RestoreUnconfirmed   Code = "restore_unconfirmed"
	NotReconciled        Code = "not_reconciled"
	NumbersUnknown       Code = "numbers_unknown"
	TooManyWithdrawals   Code = "too_many_withdrawals"
	TooManyUnpaid        Code = "too_many_unpaid"
	NumberUsed           Code = "number_used"
	Erased               Code = "erased"
	WrongCode            Code = "wrong_code"

	OrderChanged       Code = "order_changed"
	CreditExceedsOrder Code = "credit_exceeds_order"
	LineAmbiguous      Code = "line_ambiguous"
	NothingToShip      Code = "nothing_to_ship"
	PaymentNotVoidable Code = "payment_not_voidable"
	NotCancelled       Code = "not_cancelled"
	InvoiceInDoubt     Code = "invoice_in_doubt"
	ChangedMeanwhile   Code = "changed_meanwhile"
	StockTooLow        Code = "stock_too_low"

	UnknownLine          Code = "unknown_line"
	BelowShipped         Code = "below_shipped"
	AddressMissing       Code = "address_missing"
	QuantityExceedsOrder Code = "quantity_exceeds_order"
	DuplicateShipment    Code = "duplicate_shipment"
	ShipmentUndone       Code = "shipment_undone"
	WithdrawalHandled    Code = "withdrawal_handled"
	GoodsNotNamed        Code = "goods_not_named"
	NothingInStock       Code = "nothing_in_stock"
	TooManyToSort        Code = "too_many_to_sort"

	VATIDDoubtful       Code = "vat_id_doubtful"
	SellerIDDoubtful    Code = "seller_id_doubtful"
	PECUnfit            Code = "pec_unfit"
	BuyerIsSeller       Code = "buyer_is_seller"
	LatinSpellingNeeded Code = "latin_spelling_needed"
	SeriesStarted       Code = "series_started"
	InvoiceReplaced     Code = "invoice_replaced"
	NotElectronic       Code = "not_electronic"

	TotalsDisagree    Code = "totals_disagree"
	OtherCurrency     Code = "other_currency"
	KeptByChannel     Code = "kept_by_channel"
	NotFollowed       Code = "not_followed"
	RefundRemoved     Code = "refund_removed"
	NotHeld           Code = "not_held"
	CredentialsNeeded Code = "credentials_needed"

	UnknownCustomer       Code = "unknown_customer"
	DuplicateCustomer     Code = "duplicate_customer"
	SameCustomer          Code = "same_customer"
	NotesTooLong          Code = "notes_too_long"
	UnknownPriceList      Code = "unknown_price_list"
	UnknownProduct        Code = "unknown_product"
	PriceListInUse        Code = "price_list_in_use"
	NoReminderDue         Code = "no_reminder_due"
	DuplicateDeliveryNote Code = "duplicate_delivery_note"
	MovementSettled       Code = "movement_settled"
	SharesExceedMovement  Code = "shares_exceed_movement"
	UnknownOrder          Code = "unknown_order"
)

// Refusal is a rule's "no" to a well-formed request. It is an outcome, not a
// fault: it is stored under the request's key and replayed like a success.
type Refusal struct {
	Code   Code
	Detail string

	// The records that the refusal is about, where there are any.
	SKU       string
	Available *int64
	OrderID   string
	PaymentID string
	RefundID  string
	InvoiceID string

	CustomerID string

	// Duplicate says that a unique rule fired: the effect was there already.
	Duplicate bool
}

func (r *Refusal) Error() string { return r.Detail }

// Missing refuses a request for a record that does not exist.
func Missing(kind string) *Refusal {
	return &Refusal{Code: NotFound, Detail: fmt.Sprintf("There is no such %s.", kind)}
}

// IsMissing reports whether err says that a record does not exist.
func IsMissing(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code == NotFound
}

// TooMany refuses to add to a list that is full.
func TooMany(things string, most int) *Refusal {
	return &Refusal{Code: LimitReached, Detail: fmt.Sprintf("There may be at most %d %s.", most, things)}
}
