package account

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

const (
	minColumns = 5
	maxTables  = 50
)

// Copyable lists the columns that can be copied, in their usual order.
var Copyable = strings.Fields(`gene_symbol hgvsc hgvsp seq_ontology variant_id dbsnp acmg related_diseases fraction genotype_type
	genotype_quality my_verdict exonic_pos public_freq cohort_freq community_freq clinvar_counts clinvar_rating`)

// Column is a field that a table shows.
type Column struct {
	Field string `json:"field" pattern:"^[a-z0-9_]{1,64}$"`
	Width int    `json:"width,omitempty" minimum:"0" maximum:"2000" doc:"In pixels; the field's own if it is left out"`
}

// TableSettings are how a user likes tables of variants.
type TableSettings struct {
	DetailedRows bool                `json:"detailed_variant_row_display" doc:"Rows have a second line"`
	CopyOrder    []string            `json:"copy_field_order" doc:"The columns that are copied, in order"`
	Columns      map[string][]Column `json:"table_columns" doc:"By the name of a table, such as called_variants. One that is missing has the usual columns"`
}

// TableChanges holds those of the TableSettings to change.
type TableChanges struct {
	DetailedRows *bool               `json:"detailed_variant_row_display,omitempty"`
	CopyOrder    []string            `json:"copy_field_order,omitempty" minItems:"1" uniqueItems:"true" enum:"gene_symbol,hgvsc,hgvsp,seq_ontology,variant_id,dbsnp,acmg,related_diseases,fraction,genotype_type,genotype_quality,my_verdict,exonic_pos,public_freq,cohort_freq,community_freq,clinvar_counts,clinvar_rating"`
	Columns      map[string][]Column `json:"table_columns,omitzero" required:"false" doc:"Other tables stay as they are. An empty list brings the usual columns back"`
}

func defaultTableSettings() TableSettings {
	return TableSettings{CopyOrder: slices.Clone(Copyable), Columns: map[string][]Column{}}
}

// merge checks the tables that change, and adds those that do not.
func (c *TableChanges) merge(ctx context.Context, conn database.Conn, caller identity.Caller) error {
	if c.Columns == nil {
		return nil
	}
	for _, columns := range c.Columns {
		fields := map[string]bool{}
		for _, column := range columns {
			fields[column.Field] = true
		}
		if len(columns) > 0 && (len(fields) < minColumns || len(fields) < len(columns)) {
			return problem.Invalid("too_few_columns_error", "Choose at least %d columns, each once.", minColumns).With("limit", minColumns)
		}
	}
	stored := defaultTableSettings()
	if err := settings.Load(ctx, conn, owner(caller), &stored); err != nil {
		return err
	}
	maps.Copy(stored.Columns, c.Columns)
	maps.DeleteFunc(stored.Columns, func(_ string, columns []Column) bool { return len(columns) == 0 })
	if c.Columns = stored.Columns; len(c.Columns) > maxTables {
		return problem.Invalid("too_many_tables_error", "Columns can be kept for %d tables.", maxTables).With("limit", maxTables)
	}
	return nil
}
