package store

import (
	"context"
	"slices"
	"sync"

	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// maxRejections is how many of a source's rejected webhooks are remembered.
const maxRejections = 10

// rejections are kept in memory: anyone can send one, and must not make the shop write.
type rejections struct {
	mutex    sync.Mutex
	bySource map[string][]integration.IncomingHook // newest first
}

// SourceScope is the scope in which a source's webhook-ids serve as keys.
func SourceScope(sourceID string) string { return "source:" + sourceID }

// NoteRejection remembers a webhook of a known source that left no key behind.
func (s *Store) NoteRejection(sourceID string, hook integration.IncomingHook) {
	r := &s.rejections
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bySource == nil {
		r.bySource = map[string][]integration.IncomingHook{}
	}
	hook.At = s.db.Now()
	hook.Result = integration.HookRejected
	older := r.bySource[sourceID]
	r.bySource[sourceID] = append([]integration.IncomingHook{hook}, older[:min(len(older), maxRejections-1)]...)
}

// IncomingHooks lists what came from a source: its keys, and on the first page also its latest rejections.
func (s *Store) IncomingHooks(ctx context.Context, sourceID string, paging Paging) (Page[integration.IncomingHook], error) {
	scope := SourceScope(sourceID)
	found, err := readWithRepeats(ctx, s, func(c *sqlite.Conn) (Page[integration.IncomingHook], error) {
		if _, err := integrationdb.GetSource(c, sourceID); err != nil {
			return Page[integration.IncomingHook]{}, err
		}
		found, err := shopdb.QueryPage(c, paging, sqlite.WithNumber(func(a *integration.IncomingHook) []any {
			return []any{&a.ID, &a.Type, sqlite.Time(&a.At), &a.Result, &a.Code, &a.Detail, &a.OrderID, &a.Repeats}
		}), `
			select id, key, request, created_at,
				case state when 'in_progress' then 'unfinished' when 'failed' then 'refused' else cast(answer as text) ->> 'result' end,
				refusal, coalesce(cast(answer as text) ->> 'detail', ''), coalesce(order_id, ''), repeats
			from keys indexed by keys_of_sources where actor_kind = 'source' and scope = ? and id < ? order by id desc limit ?`, scope)
		for i, hook := range found.Items {
			found.Items[i].Repeats += s.repeats.of(keyName{scope, hook.ID}).since(hook.At).count
		}
		return found, err
	})
	if err != nil || paging.Cursor != "" {
		return found, err
	}
	s.rejections.mutex.Lock()
	defer s.rejections.mutex.Unlock()
	found.Items = slices.Concat(s.rejections.bySource[sourceID], found.Items)
	slices.SortStableFunc(found.Items, func(a, b integration.IncomingHook) int { return b.At.Compare(a.At) })
	return found, nil
}
