package shopdb

// IsOrdinary is the SQL condition for a destination that is in use, and is not one of the built-in services.
const IsOrdinary = `kind not in ('buyer_mail', 'owner_mail', 'stripe') and removed_at = 0 `

// IsOrdinaryOrStripe is the SQL condition for a destination that is in use, and is not mail.
const IsOrdinaryOrStripe = `kind not in ('buyer_mail', 'owner_mail') and removed_at = 0 `
