package shopdb

// IsOrdinary is the condition on a destination that is no service.
const IsOrdinary = `kind not in ('buyer_mail', 'owner_mail', 'stripe') `

const IsOrdinaryOrStripe = `kind not in ('buyer_mail', 'owner_mail') `
