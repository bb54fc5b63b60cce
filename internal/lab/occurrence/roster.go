package occurrence

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/variantry/variantry/internal/engine/cohort"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
)

const fromFinished = `
	FROM analyses a JOIN variant_files f ON f.analysis_id = a.id AND f.tag = a.annotation_tag AND f.variant_type = 'small'`

// These give the signs by which two analyses are known to be of one person.
const (
	selectSigns = `p.id AS enrolled, p.identification_number AS number, coalesce(o.sha256 || q.name_in_file, '') AS calls`
	joinSigns   = `
		JOIN samples s ON s.id = a.sample_id
		JOIN people p ON p.id = s.person_id
		JOIN sequences e ON e.id = a.sequence_id
		JOIN storage_objects o ON o.id = e.storage_object_id
		LEFT JOIN sequence_files q ON q.sequence_id = e.id AND q.storage_object_id = o.id`
)

// Pool is the analyses that are counted together.
type Pool struct {
	Assembly genome.Assembly
	Somatic  bool
	Invented bool
}

// member is a finished analysis.
type member struct {
	ID, Site, Run int64
	Hash, File    string
	Type          upload.Type
	Assembly      genome.Assembly
	Invented      bool
	Male, Refuses bool
	// Enrolled, Number and Calls each tell that two analyses of a site are of one person.
	Enrolled      int64
	Number, Calls string

	// person is the same for all of one person's analyses, and below the number of members.
	person  int32
	indexed bool
}

func (m *member) pool() Pool { return Pool{m.Assembly, m.Type.IsSomatic(), m.Invented} }

// unseen returns the bits of a call that keep it from counting.
func (m *member) unseen() cohort.Call {
	if m.Refuses {
		return cohort.Shallow | cohort.Secondary
	}
	return cohort.Shallow
}

// roster is all that the records say about the index's members, at one moment.
type roster struct {
	index   *cohort.Index
	members []member // oldest first
	// numbers gives the places of the members that the index holds, by their files.
	numbers   map[string]int32
	sites     map[int64]Access
	sortLimit int
	digest    string
}

// rosters keeps the last roster until anything is audited or indexed. It also expires, because ids need not commit in
// their order.
type rosters struct {
	mutex    sync.Mutex
	last     *roster
	revision [2]int64
	expires  time.Time
}

func (s *Service) roster(ctx context.Context) (*roster, error) {
	revision := [2]int64{0, s.changes.Load()}
	if err := s.DB.Get(ctx, &revision[0], `SELECT coalesce(max(id), 0) FROM audit_events`); err != nil {
		return nil, err
	}
	kept := &s.rosters
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	if kept.revision != revision || time.Now().After(kept.expires) {
		r, err := s.readRoster(ctx)
		if err != nil {
			return nil, err
		}
		kept.last, kept.revision, kept.expires = r, revision, time.Now().Add(10*time.Second)
	}
	return kept.last, nil
}

func (s *Service) readRoster(ctx context.Context) (r *roster, err error) {
	r = &roster{numbers: map[string]int32{}, sites: map[int64]Access{}}
	if r.index, err = s.index(); err != nil {
		return nil, err
	}
	community, err := s.Community(ctx)
	if err = errors.Join(err, s.DB.Select(ctx, &r.members, `
		SELECT a.id, a.site_id AS site, a.run_id AS run, a.hash, f.blob_key AS file, a.type, a.assembly, a.invented,
			p.sex = 'male' AS male, c.secondary_consent = 'refused' AS refuses, `+selectSigns+fromFinished+joinSigns+`
		JOIN cases c ON c.id = a.case_id
		ORDER BY a.id`)); err != nil {
		return nil, err
	}
	r.sortLimit = community.SortLimit
	for _, site := range community.Sites {
		r.sites[site.ID] = site
	}
	joinPeople(r.members)
	held, digest := r.index.Members(), fmt.Append(nil, community)
	for i := range r.members {
		m := &r.members[i]
		if m.indexed = held[m.File]; m.indexed {
			r.numbers[m.File], digest = int32(i), fmt.Append(digest, m.File, m.person, m.Refuses)
		}
	}
	r.digest = fmt.Sprintf("%x", sha256.Sum256(digest))
	return r, nil
}

// joinPeople makes one person of a site's analyses that have the same person's record, the same identification number,
// or the same sample of the same file. Names never join people, because laboratories reuse them.
func joinPeople(members []member) {
	type sign struct {
		site, enrolled int64
		number, calls  string
	}
	root := func(i int32) int32 {
		for members[i].person != i {
			i = members[i].person
		}
		return i
	}
	first := make(map[sign]int32, 2*len(members))
	for i := range int32(len(members)) {
		m := &members[i]
		m.person = i
		for _, mark := range []sign{{site: m.Site, enrolled: m.Enrolled}, {site: m.Site, number: numberKey(m.Number)}, {site: m.Site, calls: m.Calls}} {
			if other, seen := first[mark]; seen {
				a, b := root(other), root(i)
				members[max(a, b)].person = min(a, b)
			} else if mark != (sign{site: m.Site}) {
				first[mark] = i
			}
		}
	}
	for i := range members {
		members[i].person = root(int32(i))
	}
}

// numberKey drops case, spaces and punctuation. What has no digit from 1 to 9, such as "n/a" or "000", is no number.
func numberKey(number string) string {
	if !strings.ContainsAny(number, "123456789") {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, database.Fold(number))
}

// personOf returns the person of an analysis, or -1 if it has not finished.
func (r *roster) personOf(analysisID int64) int32 {
	for i := range r.members {
		if r.members[i].ID == analysisID {
			return r.members[i].person
		}
	}
	return -1
}
