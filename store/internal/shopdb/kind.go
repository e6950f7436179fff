package shopdb

// IsOrdinary is the SQL condition for a destination that is not one of the built-in services.
const IsOrdinary = `kind not in ('buyer_mail', 'owner_mail', 'stripe') `

// IsOrdinaryOrStripe is the SQL condition for a destination that is not mail.
const IsOrdinaryOrStripe = `kind not in ('buyer_mail', 'owner_mail') `
