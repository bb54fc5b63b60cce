package occurrence

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
)

// Others returns, by their ids, the site's finished analyses that are counted with one and are of other people. Each has a
// number that all of one person's analyses share.
func (s *Service) Others(ctx context.Context, a *analysis.Analysis) (map[int64]int, error) {
	r, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	people, own, pool := map[int64]int{}, r.personOf(a.ID), Pool{a.Assembly, a.Type().IsSomatic(), a.Synthetic}
	for i := range r.members {
		if m := &r.members[i]; m.Site == a.SiteID && m.pool() == pool && m.person != own {
			people[m.ID] = int(m.person)
		}
	}
	return people, nil
}

// OfOnePerson returns the hashes of the site's analyses, finished or not, that are counted as of the same person as one.
func (s *Service) OfOnePerson(ctx context.Context, a *analysis.Analysis) (hashes []string, err error) {
	var members []member
	if err := s.DB.Select(ctx, &members, `SELECT a.id, a.site_id AS site, a.hash, `+selectSigns+` FROM analyses a`+joinSigns+` WHERE a.site_id = ?`, a.SiteID); err != nil {
		return nil, err
	}
	joinPeople(members)
	own := (&roster{members: members}).personOf(a.ID)
	for _, m := range members {
		if m.person == own {
			hashes = append(hashes, m.Hash)
		}
	}
	return hashes, nil
}
