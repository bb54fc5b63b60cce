package trail

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/table"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

const (
	mediaType = "text/tab-separated-values"
	// The columns from milliseconds to case_number are what an event's hash covers, in that order.
	header = "id\ttime\tsite\tusername\timpersonator\tcase_id\tmilliseconds\tsite_id\tuser_id\timpersonator_id\taction\tobject_kind\tobject_id\tcase_number\thash\n"
)

var oneCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, "'")

func cell(text string) string { return table.Defused(oneCell.Replace(text)) }

func (s *Service) export(ctx context.Context, a *api.API, caller identity.Caller, search Search) (*api.Stream, error) {
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "audit_log", Action: "exported"})
	})
	of := search.within(caller)
	return a.NewStream("audit.tsv", mediaType, func(out io.Writer) error {
		_, err := io.WriteString(out, header)
		for last, more := int64(0), true; more && err == nil; {
			var page []Entry
			err = s.DB.Select(ctx, &page, selectEntries+fromEvents+of.sql+` AND e.id > ? ORDER BY e.id LIMIT 5000`, append(slices.Clip(of.args), last)...)
			for i := 0; i < len(page) && err == nil; i++ {
				e := page[i]
				_, err = fmt.Fprintf(out, "%d\t%s\t%s\t%s\t%s\t%s\t%d\t%d\t%d\t%d\t%s\t%s\t%d\t%d\t%s\n",
					e.ID, e.Created.Format("2006-01-02T15:04:05.000Z"), cell(e.Site), cell(e.Username), cell(e.Impersonator), cell(e.CaseLabel),
					e.Created.UnixMilli(), e.SiteID, e.ActorID, e.ImpersonatorID, e.Action, e.Kind, e.ObjectID, e.CaseID, e.Hash)
				last = e.ID
			}
			more = len(page) > 0
		}
		return err
	}), err
}
