package filter

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// GeneSet is a named list of genes.
type GeneSet struct {
	Head
	Description string `json:"description"`
	GeneCount   int    `json:"gene_count" db:"gene_count" doc:"0 for a built-in set, which leaves out no gene"`
}

// GeneSetVersion is a set's genes at one time.
type GeneSetVersion struct {
	Stamp
	Content
}

// GeneSetDetails is a set with one of its versions.
type GeneSetDetails struct {
	GeneSet
	Content GeneSetVersion `json:"content"`
}

func builtInGeneSets() (sets []GeneSet) {
	for i, name := range upload.BuiltInGeneSets {
		sets = append(sets, GeneSet{Head: Head{ID: int64(-1 - i), Name: name, Source: fromSystem, Version: 1}})
	}
	return sets
}

var selectGeneSets = selectHead + `, s.description, v.gene_count` + geneSets.from()

// GeneSets returns the site's sets by name and then the built-in ones: those of a source, or all, that have a text in their name.
func (s *Service) GeneSets(ctx context.Context, caller identity.Caller, source, search string) ([]GeneSet, error) {
	var sets []GeneSet
	err := s.DB.Select(ctx, &sets, selectGeneSets+` AND s.deleted_at IS NULL ORDER BY s.name_key`, caller.Own().Sites(), caller.UserID)
	for i := range sets {
		sets[i].Source = fromUser
	}
	return slices.DeleteFunc(append(sets, builtInGeneSets()...), func(set GeneSet) bool {
		return cmp.Or(source, set.Source) != set.Source || !strings.Contains(database.Searchable(set.Name), database.Searchable(search))
	}), err
}

// ForUpload returns the sets that an upload can name besides the built-in ones.
func (s *Service) ForUpload(ctx context.Context, siteID int64) (choices []upload.GeneSet, err error) {
	sets, err := s.GeneSets(ctx, identity.System(siteID), fromUser, "")
	for _, set := range sets {
		choices = append(choices, upload.GeneSet{ID: set.ID, Name: set.Name, Version: set.Version})
	}
	return choices, err
}

func findGeneSet(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (set GeneSet, err error) {
	set.Source = fromUser
	err = conn.Find(ctx, geneSets.noun, &set, selectGeneSets+` AND s.id = ?`, caller.Sites(), caller.UserID, id)
	return set, err
}

// GeneSet returns one of the site's sets, even a deleted one, at a version or at its newest if that is 0.
func (s *Service) GeneSet(ctx context.Context, caller identity.Caller, id int64, version int) (GeneSetDetails, error) {
	set, err := findGeneSet(ctx, s.DB.Conn, caller, id)
	if err != nil {
		return GeneSetDetails{}, err
	}
	versions, err := history[Content](ctx, s.DB.Conn, geneSets, id, cmp.Or(version, set.Version))
	if err != nil {
		return GeneSetDetails{}, err
	}
	return GeneSetDetails{set, GeneSetVersion{versions[0].Stamp, versions[0].Content.V}}, nil
}

// GeneSetVersions returns a set's versions, the newest first.
func (s *Service) GeneSetVersions(ctx context.Context, caller identity.Caller, id int64) (versions []GeneSetVersion, err error) {
	if _, err := findGeneSet(ctx, s.DB.Conn, caller, id); err != nil {
		return nil, err
	}
	stored, err := history[Content](ctx, s.DB.Conn, geneSets, id, 0)
	for _, version := range stored {
		versions = append(versions, GeneSetVersion{version.Stamp, version.Content.V})
	}
	return versions, err
}

// GeneSetChanges makes a set, or changes what it gives of one.
type GeneSetChanges struct {
	Name        *string `json:"name,omitempty" maxLength:"120"`
	Description *string `json:"description,omitempty" maxLength:"5000" pattern:"^[^\\x00]*$"`
	List
	Version int `json:"version,omitempty" minimum:"0" maximum:"1000000" doc:"The version that the change was made to. If there is a newer one, it is refused"`
}

var (
	errGeneSetName  = problem.Invalid("geneset_name_error", "A gene set needs a name.")
	errGeneSetTaken = problem.Invalid("geneset_exists_error", "The site already has a gene set with this name.")
	errGeneSetEmpty = problem.Invalid("geneset_empty_error", "None of the entries is a known gene.")
	errGeneSetInUse = problem.Conflict("geneset_in_use_error",
		"This geneset is being actively used by you or your site in a filterset, please modify or delete the filterset")
)

// SaveGeneSet changes a set, or makes one if id is 0. Other genes make a new version.
func (s *Service) SaveGeneSet(ctx context.Context, caller identity.Caller, id int64, changes GeneSetChanges) (GeneSetDetails, error) {
	read, err := s.Read(ctx, caller.SiteID, changes.List)
	if err == nil && len(read.Genes) == 0 && (id == 0 || changes.given()) {
		err = errGeneSetEmpty
	}
	if err == nil {
		err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
			id, err = saveGeneSet(ctx, tx, caller, id, changes, read.Content)
			return err
		})
	}
	if database.IsDuplicate(err) {
		err = errGeneSetTaken
	}
	if refusal, refused := errors.AsType[*problem.Problem](err); refused {
		whole := *refusal
		whole.NonFieldErrors = []string{whole.Detail}
		return GeneSetDetails{}, &whole
	} else if err != nil {
		return GeneSetDetails{}, err
	}
	return s.GeneSet(ctx, caller, id, 0)
}

func saveGeneSet(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, changes GeneSetChanges, content Content) (_ int64, err error) {
	var set GeneSet
	var before []Gene
	now, action := database.Now(), "changed"
	if id == 0 {
		action = "created"
		id, err = tx.Insert(ctx, `INSERT INTO genesets (site_id, name, description, version, created_by, created_at, modified_at) VALUES (?, '', '', 0, ?, ?, ?)`,
			caller.SiteID, caller.UserID, now, now)
	} else if set, before, err = openGeneSet(ctx, tx, caller, id, changes.Version); changes.Name == nil {
		changes.Name = &set.Name
	}
	if err != nil {
		return 0, err
	}
	name := tidy(*cmp.Or(changes.Name, new("")))
	switch {
	case name == "":
		return 0, errGeneSetName
	case slices.ContainsFunc(upload.BuiltInGeneSets, func(builtIn string) bool { return strings.EqualFold(builtIn, name) }):
		return 0, errGeneSetTaken
	case changes.given() && !slices.Equal(before, content.Genes):
		set.Version++
		err = tx.Exec(ctx, `INSERT INTO geneset_versions (set_id, version, content, gene_count, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			id, set.Version, database.AsJSON(content), len(content.Genes), caller.UserID, now)
	}
	if err == nil {
		err = tx.Exec(ctx, `UPDATE genesets SET name = ?, name_key = ?, description = ?, version = ?, modified_at = ? WHERE id = ?`,
			name, database.Fold(name), strings.TrimSpace(*cmp.Or(changes.Description, &set.Description)), set.Version, now, id)
	}
	if err != nil {
		return 0, err
	}
	return id, geneSets.record(ctx, tx, caller, id, action)
}

func openGeneSet(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, seen int) (GeneSet, []Gene, error) {
	head, err := geneSets.open(ctx, tx, caller, id, seen)
	if err != nil {
		return GeneSet{}, nil, err
	}
	versions, err := history[Content](ctx, tx.Conn, geneSets, id, head.Version)
	if err != nil {
		return GeneSet{}, nil, err
	}
	set, err := findGeneSet(ctx, tx.Conn, caller, id)
	return set, versions[0].Content.V.Genes, err
}

// DeleteGeneSet takes a set out of the lists, unless a filter set that the caller can see uses it. Analyses keep their version.
func (s *Service) DeleteGeneSet(ctx context.Context, caller identity.Caller, id int64) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := geneSets.open(ctx, tx, caller, id, 0); err != nil {
			return err
		}
		filters, err := storedFilterSets(ctx, tx.Conn, caller, `s.deleted_at IS NULL`)
		if err != nil {
			return err
		}
		for _, set := range filters {
			for _, condition := range set.Filter.Conditions() {
				if condition.GeneSet == id {
					return errGeneSetInUse.With("name", set.Name)
				}
			}
		}
		return geneSets.remove(ctx, tx, caller, id)
	})
}
