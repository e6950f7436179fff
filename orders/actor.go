package orders

// ActorKind is the sort of caller that an [Actor] is.
type ActorKind string

// The sorts of caller.
const (
	ByBuyer   ActorKind = "buyer"
	ByUser    ActorKind = "user"
	ByClient  ActorKind = "client"
	BySource  ActorKind = "source"
	ByStripe  ActorKind = "stripe"
	ByShop    ActorKind = "shop"    // by itself, as when a hold ends
	ByCommand ActorKind = "command" // from the server's own shell
)

// Actor is who made a change. It keeps the name that they had then.
type Actor struct {
	Kind ActorKind
	Name string // of a user, an API client or a source
}
