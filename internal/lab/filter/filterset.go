package filter

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

const (
	minNameLength = 8
	smallVariants = "small"
	temporaryName = "Temporary filter"
)

// Set is a named filter for one type of analysis.
type Set struct {
	Head
	Key          string              `json:"key,omitempty" db:"-" doc:"Names a built-in set in every language"`
	AnalysisType upload.Type         `json:"analysis_type" db:"analysis_type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	VariantType  string              `json:"variant_type" db:"variant_type" doc:"The table that it is for"`
	Temporary    bool                `json:"is_temporary" db:"is_temporary" doc:"Only its user sees it, and their next temporary set of the type replaces it"`
	Default      bool                `json:"is_default" db:"-" doc:"The caller's tables of the type open with it"`
	Filter       variantstore.Filter `json:"filter" db:"-"`
}

// SetVersion is a set's filter at one time.
type SetVersion struct {
	Stamp
	Filter variantstore.Filter `json:"filter"`
}

func storedFilterSets(ctx context.Context, conn database.Conn, caller identity.Caller, condition string, args ...any) ([]Set, error) {
	var rows []struct {
		Set
		Content database.JSON[variantstore.Filter]
	}
	err := conn.Select(ctx, &rows, selectHead+`, s.analysis_type, s.variant_type, s.owner_id <> 0 AS is_temporary, v.content`+filterSets.from()+
		` AND `+condition+` ORDER BY s.owner_id DESC, s.name_key, s.id`, append([]any{caller.Sites(), caller.UserID}, args...)...)
	sets := make([]Set, len(rows))
	for i, row := range rows {
		sets[i] = row.Set
		sets[i].Source, sets[i].Filter = fromUser, row.Content.V
	}
	return sets, err
}

func allFilterSets(ctx context.Context, conn database.Conn, caller identity.Caller, condition string, args ...any) ([]Set, error) {
	sets, err := storedFilterSets(ctx, conn, caller, condition, args...)
	if err != nil {
		return nil, err
	}
	var defaults []int64
	err = conn.Select(ctx, &defaults, `SELECT set_id FROM default_filtersets WHERE user_id = ?`, caller.UserID)
	sets = append(sets, builtInFilterSets()...)
	for i := range sets {
		sets[i].Default = slices.Contains(defaults, sets[i].ID)
	}
	return sets, err
}

// Sets returns the caller's temporary sets, the site's saved ones and the built-in ones: those of a type of analysis, or all.
func (s *Service) Sets(ctx context.Context, caller identity.Caller, of upload.Type) ([]Set, error) {
	sets, err := allFilterSets(ctx, s.DB.Conn, caller.Own(), `s.deleted_at IS NULL`)
	return slices.DeleteFunc(sets, func(set Set) bool { return of != "" && set.AnalysisType != of }), err
}

// Set returns a set at its newest version, even a deleted one.
func (s *Service) Set(ctx context.Context, caller identity.Caller, id int64) (Set, error) {
	return findSet(ctx, s.DB.Conn, caller, id)
}

func findSet(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (Set, error) {
	sets, err := allFilterSets(ctx, conn, caller, `s.id = ?`, id)
	if i := slices.IndexFunc(sets, func(set Set) bool { return set.ID == id }); i >= 0 {
		return sets[i], err
	}
	return Set{}, cmp.Or[error](err, problem.NotFound(filterSets.noun))
}

// SetVersions returns a set's versions, the newest first. A built-in set has none.
func (s *Service) SetVersions(ctx context.Context, caller identity.Caller, id int64) ([]SetVersion, error) {
	versions := []SetVersion{}
	if _, err := s.Set(ctx, caller, id); err != nil || id < 0 {
		return versions, err
	}
	stored, err := history[variantstore.Filter](ctx, s.DB.Conn, filterSets, id, 0)
	for _, version := range stored {
		versions = append(versions, SetVersion{version.Stamp, version.Content.V})
	}
	return versions, err
}

// NewSet saves a filter.
type NewSet struct {
	Name         string              `json:"name,omitempty" maxLength:"120" doc:"At least 8 characters. A temporary set needs none"`
	AnalysisType upload.Type         `json:"analysis_type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	VariantType  string              `json:"variant_type,omitempty" enum:"small" default:"small"`
	Filter       variantstore.Filter `json:"filter" doc:"A gene set without a version is tied to its newest"`
	Temporary    bool                `json:"is_temporary,omitempty"`
	Default      *bool               `json:"is_default,omitempty"`
	Override     bool                `json:"override,omitempty" doc:"If the type has a set with the name, this becomes its next version"`
}

// SetChanges holds what to change of a set.
type SetChanges struct {
	Name    *string              `json:"name,omitempty" maxLength:"120"`
	Filter  *variantstore.Filter `json:"filter,omitempty"`
	Default *bool                `json:"is_default,omitempty" doc:"This can also be changed of a built-in or a locked set"`
	Version int                  `json:"version,omitempty" minimum:"0" maximum:"1000000" doc:"The version that the change was made to. If there is a newer one, it is refused"`
}

var errSetExists = problem.Conflict("filterset_exists_error", "This type of analysis already has a filter set with this name.")

// nameKey is empty for a temporary set, so that a user has one of each type.
func nameKey(set Set) (string, error) {
	switch {
	case set.Temporary:
		return "", nil
	case utf8.RuneCountInString(set.Name) < minNameLength:
		return "", problem.Invalid("filterset_name_error", "A filter's name must have at least %d characters.", minNameLength).With("limit", minNameLength)
	case slices.ContainsFunc(builtIns, func(b builtIn) bool { return database.Fold(b.name) == database.Fold(set.Name) }):
		return "", errBuiltIn
	}
	return database.Fold(set.Name), nil
}

// AddSet saves a filter under a new name or, if the request says so, over the set that has the name.
func (s *Service) AddSet(ctx context.Context, caller identity.Caller, request NewSet) (Set, error) {
	set := Set{Head: Head{Name: tidy(request.Name)}, AnalysisType: request.AnalysisType, VariantType: cmp.Or(request.VariantType, smallVariants)}
	var owner int64
	if set.Temporary = request.Temporary; set.Temporary {
		owner, set.Name = caller.UserID, cmp.Or(set.Name, temporaryName)
	}
	key, err := nameKey(set)
	if err != nil {
		return set, err
	}
	changes := SetChanges{Name: &set.Name, Filter: &request.Filter, Default: request.Default}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		same, err := storedFilterSets(ctx, tx.Conn, caller.Own(), `s.owner_id = ? AND s.analysis_type = ? AND s.variant_type = ? AND s.name_key = ?`,
			owner, set.AnalysisType, set.VariantType, key)
		switch {
		case err != nil:
			return err
		case len(same) > 0 && !request.Override && !set.Temporary:
			return errSetExists
		case len(same) > 0:
			set.ID = same[0].ID
			return changeSet(ctx, tx, caller, set.ID, changes)
		}
		now := database.Now()
		set.ID, err = tx.Insert(ctx, `
			INSERT INTO filtersets (site_id, owner_id, analysis_type, variant_type, name, version, created_by, created_at, modified_at)
			VALUES (?, ?, ?, ?, '', 0, ?, ?, ?)`, caller.SiteID, owner, set.AnalysisType, set.VariantType, caller.UserID, now, now)
		if err == nil {
			err = writeSet(ctx, tx, caller, set, changes, "created")
		}
		if err != nil {
			return err
		}
		return setDefault(ctx, tx, caller, set, changes.Default)
	})
	return s.saved(ctx, caller, set.ID, err)
}

// ChangeSet renames a set, gives it a new version, or makes it the caller's default.
func (s *Service) ChangeSet(ctx context.Context, caller identity.Caller, id int64, changes SetChanges) (Set, error) {
	return s.saved(ctx, caller, id, s.DB.InTx(ctx, func(tx *database.Tx) error { return changeSet(ctx, tx, caller, id, changes) }))
}

func (s *Service) saved(ctx context.Context, caller identity.Caller, id int64, err error) (Set, error) {
	if database.IsDuplicate(err) {
		return Set{}, errSetExists
	} else if err != nil {
		return Set{}, err
	}
	return s.Set(ctx, caller, id)
}

func changeSet(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, changes SetChanges) error {
	edited := changes.Name != nil || changes.Filter != nil
	if edited {
		if _, err := filterSets.open(ctx, tx, caller, id, changes.Version); err != nil {
			return err
		}
	}
	set, err := findSet(ctx, tx.Conn, caller, id)
	if err == nil && set.Deleted != nil {
		err = problem.NotFound(filterSets.noun)
	}
	if err == nil && edited {
		err = writeSet(ctx, tx, caller, set, changes, "changed")
	}
	if err != nil {
		return err
	}
	return setDefault(ctx, tx, caller, set, changes.Default)
}

func writeSet(ctx context.Context, tx *database.Tx, caller identity.Caller, set Set, changes SetChanges, action string) error {
	set.Name = cmp.Or(tidy(*cmp.Or(changes.Name, &set.Name)), set.Name)
	key, err := nameKey(set)
	if err != nil {
		return err
	}
	if f := changes.Filter; f != nil {
		if err := cmp.Or(f.Check(), Pin(ctx, tx.Conn, caller, f)); err != nil {
			return err
		}
		before, _ := json.Marshal(set.Filter)
		if after, _ := json.Marshal(f); set.Version == 0 || !slices.Equal(before, after) {
			set.Version++
			err = tx.Exec(ctx, `INSERT INTO filterset_versions (set_id, version, content, created_by, created_at) VALUES (?, ?, ?, ?, ?)`,
				set.ID, set.Version, string(after), caller.UserID, database.Now())
		}
	}
	if err == nil {
		err = tx.Exec(ctx, `UPDATE filtersets SET name = ?, name_key = ?, version = ?, modified_at = ? WHERE id = ?`, set.Name, key, set.Version, database.Now(), set.ID)
	}
	if err != nil {
		return err
	}
	return filterSets.record(ctx, tx, caller, set.ID, action)
}

// Pin ties each gene set that a filter names to a version, so that the filter never changes with the set.
func Pin(ctx context.Context, conn database.Conn, caller identity.Caller, f *variantstore.Filter) error {
	for _, condition := range f.Conditions() {
		if condition.GeneSet == 0 {
			continue
		}
		set, err := findGeneSet(ctx, conn, caller, condition.GeneSet)
		if problem.CodeOf(err) != "" || (err == nil && (condition.Version < 0 || condition.Version > set.Version)) {
			return ErrNoGeneSet
		} else if err != nil {
			return err
		}
		condition.Version = cmp.Or(condition.Version, set.Version)
	}
	return nil
}

// ErrNoGeneSet refuses a filter that names a gene set, or a version, that the site does not have.
var ErrNoGeneSet = problem.Invalid("filter_geneset_error", "The filter names a gene set that the site does not have.")

func setDefault(ctx context.Context, tx *database.Tx, caller identity.Caller, set Set, wanted *bool) error {
	switch {
	case wanted == nil:
		return nil
	case !*wanted:
		return tx.Exec(ctx, `DELETE FROM default_filtersets WHERE user_id = ? AND set_id = ?`, caller.UserID, set.ID)
	}
	return tx.Exec(ctx, `
		INSERT INTO default_filtersets (user_id, analysis_type, variant_type, set_id) VALUES (?, ?, ?, ?)
		ON CONFLICT (user_id, analysis_type, variant_type) DO UPDATE SET set_id = excluded.set_id`, caller.UserID, set.AnalysisType, set.VariantType, set.ID)
}

// DeleteSet takes a set out of the lists. It is then nobody's default.
func (s *Service) DeleteSet(ctx context.Context, caller identity.Caller, id int64) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := filterSets.open(ctx, tx, caller, id, 0); err != nil {
			return err
		}
		if err := tx.Exec(ctx, `DELETE FROM default_filtersets WHERE set_id = ?`, id); err != nil {
			return err
		}
		return filterSets.remove(ctx, tx, caller, id)
	})
}
