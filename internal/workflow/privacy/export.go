package privacy

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

const zipType = "application/zip"

// Export audits the export of a person's data, and returns the function that writes it as a ZIP file.
func (s *Service) Export(ctx context.Context, caller identity.Caller, a *analysis.Analysis, choice Choice) (func(io.Writer) error, error) {
	chosen, err := s.choose(ctx, caller, a, choice)
	if err != nil {
		return nil, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		for _, each := range chosen {
			err = errors.Join(err, audit.Record(ctx, tx, caller, audit.Event{Kind: "case", ID: each.CaseID, Action: "exported", CaseID: each.CaseID}))
		}
		return err
	})
	return func(out io.Writer) error {
		person, err := findSubject(ctx, s.DB.Conn, chosen)
		if err != nil {
			return err
		}
		e := &export{Service: s, archive: zip.NewWriter(out), person: person}
		err = e.addRecords(ctx)
		for i := 0; i < len(chosen) && err == nil; i++ {
			err = e.addFiles(ctx, caller, &chosen[i])
		}
		if err == nil {
			err = e.addDocuments(ctx)
		}
		if err != nil {
			return err
		}
		return e.archive.Close()
	}, err
}

type export struct {
	*Service
	archive *zip.Writer
	person  subject
}

func (e *export) add(name string, method uint16, write func(io.Writer) error) error {
	out, err := e.archive.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: time.Now()})
	if err != nil {
		return err
	}
	return write(out)
}

func (e *export) addStored(ctx context.Context, name, key string) error {
	return e.add(name, zip.Store, func(out io.Writer) error {
		content, err := e.Blobs.Open(ctx, key)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, content)
		return errors.Join(err, content.Close())
	})
}

func (e *export) addRecords(ctx context.Context) error {
	tables := map[string][]map[string]any{}
	for _, h := range append(slices.Clone(holdings), holding{table: "audit_events", where: ofCases}) {
		if h.internal {
			continue
		}
		statement, args := e.person.bind(fmt.Sprintf(`SELECT * FROM %s WHERE %s ORDER BY 1`, h.table, h.where))
		err := e.DB.Each(ctx, statement, args, func(columns []string, values []any) error {
			row := map[string]any{}
			for i, column := range columns {
				row[column] = readable(column, values[i])
			}
			tables[h.table] = append(tables[h.table], row)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return e.add("records.json", zip.Deflate, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(map[string]any{"format": 1, "tables": tables})
	})
}

// readable spells out a stored time, and unfolds stored JSON.
func readable(column string, value any) any {
	if milliseconds, isNumber := value.(int64); isNumber && strings.HasSuffix(column, "_at") {
		return time.UnixMilli(milliseconds).UTC()
	}
	if text, isText := value.(string); isText && (strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, "[")) && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return value
}

var oneName = strings.NewReplacer("/", "_", `\`, "_")

// addFiles adds what an analysis offers for download. Of a file with other samples it takes only the person's.
func (e *export) addFiles(ctx context.Context, caller identity.Caller, a *analysis.Analysis) error {
	outputs, err := e.Analyses.Outputs(ctx, caller, a, "")
	shared, sharedErr := e.person.sharedFiles(ctx, e.DB.Conn)
	err = errors.Join(err, sharedErr)
	for i := 0; i < len(outputs) && err == nil; i++ {
		o := outputs[i]
		name := fmt.Sprintf("analyses/%d/%d-%s", a.ID, i+1, oneName.Replace(o.FileName))
		place := slices.IndexFunc(shared, func(file sharedFile) bool { return file.BlobKey == o.BlobKey })
		switch {
		case place < 0:
			err = e.addStored(ctx, name, o.BlobKey)
		case !errors.Is(e.subset(ctx, refusing{}, shared[place], true), vcf.ErrNotVCF):
			err = e.add(name, zip.Store, func(out io.Writer) error { return e.subset(ctx, out, shared[place], true) })
		}
	}
	return err
}

// refusing ends a copy at its first bytes.
type refusing struct{}

func (refusing) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

// addDocuments adds the frozen reports, their pictures, and the attachments of tickets.
func (e *export) addDocuments(ctx context.Context) error {
	var documents []struct{ Folder, Name, Key string }
	pictures, err := e.person.pedigrees(ctx, e.DB.Conn)
	err = errors.Join(err, e.person.query(ctx, e.DB.Conn, &documents, `
		SELECT 'reports/' AS folder, id || '.pdf' AS name, pdf_key AS key FROM report_versions WHERE id IN (:versions) AND pdf_key IS NOT NULL
		UNION SELECT 'tickets/', id || '-' || file_name, blob_key FROM ticket_attachments WHERE message_id IN (:messages)`))
	for i := 0; i < len(documents) && err == nil; i++ {
		err = e.addStored(ctx, documents[i].Folder+oneName.Replace(documents[i].Name), documents[i].Key)
	}
	for i := 0; i < len(pictures) && err == nil; i++ {
		err = e.addStored(ctx, "reports/"+path.Base(pictures[i]), pictures[i])
	}
	return err
}
