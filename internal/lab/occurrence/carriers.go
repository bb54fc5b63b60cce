package occurrence

import (
	"context"

	"github.com/variantry/variantry/internal/engine/cohort"
)

// MayCarry returns, for any analysis's id, those of some small variants that it may have. That is all of them for one that
// the index does not hold, and in a process that keeps no index.
func (s *Service) MayCarry(ctx context.Context, hashes []string) (func(analysisID int64) []string, error) {
	if s.wake == nil || len(hashes) == 0 {
		return func(int64) []string { return hashes }, nil
	}
	r, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	keys, carried := make([]cohort.Key, len(hashes)), map[int64][]string{}
	for i, hash := range hashes {
		keys[i] = cohort.KeyOf(hash)
	}
	r.index.Find(keys, r.numbers, func(i int, carriers []cohort.Carrier) {
		for _, c := range carriers {
			id := r.members[c.Member].ID
			carried[id] = append(carried[id], hashes[i])
		}
	})
	// A file that has left the index since the roster was read would seem to hold nothing.
	held, indexed := r.index.Members(), map[int64]bool{}
	for _, m := range r.members {
		indexed[m.ID] = m.indexed && held[m.File]
	}
	return func(id int64) []string {
		if indexed[id] {
			return carried[id]
		}
		return hashes
	}, nil
}
