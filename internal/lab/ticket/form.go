package ticket

import (
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

const (
	longestSubject = 200
	longestMessage = 20000
	mostWork       = 60000
	filesField     = "attachments"
)

var (
	openingFields = []string{"type", "subject", "message", "critical", "analysis_hash"}
	replyFields   = []string{"message", "status", "work_time"}
)

// Form is a multipart body that has not been read yet, so that no file is ever held in memory.
type Form struct {
	contentType string
	body        io.Reader
}

// Resolve implements huma.Resolver.
func (f *Form) Resolve(ctx huma.Context) []error {
	f.contentType, f.body = ctx.Header("Content-Type"), ctx.BodyReader()
	return nil
}

type fields map[string]string

func invalid(cause string) error {
	return problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
}

var errMalformed = invalid("body: expected a whole multipart/form-data body")

func checkSubject(subject string) (string, error) {
	subject = strings.Join(strings.Fields(subject), " ")
	if subject == "" || utf8.RuneCountInString(subject) > longestSubject || strings.Contains(subject, "\x00") {
		return "", problem.Invalid("ticket_subject_error", "A subject has 1 to 200 characters.")
	}
	return subject, nil
}

// withForm stores a form's files and then runs commit. If anything fails, the files are removed again.
func (s *Service) withForm(ctx context.Context, caller identity.Caller, form Form, known []string, commit func(*database.Tx, fields, entry) error) (err error) {
	if err := entries.Take(ctx, s.DB.Conn, caller.UserID); err != nil {
		return err
	}
	given, files, err := s.readForm(ctx, form, known)
	var e entry
	if err == nil {
		e, err = given.entry(files)
	}
	if err == nil {
		err = s.DB.InTx(ctx, func(tx *database.Tx) error { return commit(tx, given, e) })
	}
	if refusal, ok := errors.AsType[*problem.Problem](err); ok {
		err = refusal
	}
	for i := 0; i < len(files) && err != nil; i++ {
		_ = s.Blobs.Delete(context.WithoutCancel(ctx), files[i].BlobKey) // no row points to it, and the first error matters more
	}
	return err
}

// readForm returns the files that it has stored, also beside an error.
func (s *Service) readForm(ctx context.Context, form Form, known []string) (given fields, files []Attachment, _ error) {
	mediaType, params, _ := mime.ParseMediaType(form.contentType)
	if mediaType != "multipart/form-data" {
		return nil, nil, errMalformed
	}
	given = fields{}
	for parts := multipart.NewReader(form.body, params["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a body that breaks off gives a wrapped EOF
			return given, files, nil
		} else if err != nil {
			return nil, files, errMalformed
		}
		name := part.FormName()
		switch _, repeated := given[name]; {
		case name == filesField && len(files) == mostAttachments:
			return nil, files, problem.Invalid("too_many_attachments_error", "A message has at most %d attachments.", mostAttachments).With("limit", mostAttachments)
		case name == filesField:
			file, err := s.store(ctx, part)
			if err != nil {
				return nil, files, err
			}
			files = append(files, file)
		case repeated || !slices.Contains(known, name):
			return nil, files, invalid("body: expected " + filesField + " and at most one each of " + strings.Join(known, ", "))
		default:
			if given[name], err = readText(part); err != nil {
				return nil, files, err
			}
		}
	}
}

func readText(part *multipart.Part) (string, error) {
	const mostBytes = utf8.UTFMax * longestMessage
	content, err := io.ReadAll(io.LimitReader(part, mostBytes+1))
	text := strings.TrimSpace(strings.ReplaceAll(string(content), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", errMalformed
	case len(content) > mostBytes || utf8.RuneCountInString(text) > longestMessage:
		return "", problem.Invalid("ticket_length_error", "A message has at most 20,000 characters. Attach a longer text as a file.")
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", invalid(part.FormName() + ": expected text in UTF-8")
	}
	return text, nil
}

func (f fields) entry(files []Attachment) (entry, error) {
	e := entry{message: f["message"], status: f["status"], files: files}
	if e.status != "" && !slices.Contains(statuses, e.status) {
		return e, invalid("status: expected one of " + strings.Join(statuses, ", "))
	}
	if text := f["critical"]; text != "" {
		critical, err := strconv.ParseBool(text)
		if e.critical = &critical; err != nil {
			return e, invalid("critical: expected true or false")
		}
	}
	if text := f["work_time"]; text != "" {
		var err error
		if e.workTime, err = strconv.Atoi(text); err != nil || e.workTime < 0 || e.workTime > mostWork {
			return e, invalid("work_time: expected whole minutes, from 0 to " + strconv.Itoa(mostWork))
		}
	}
	if !e.replies() {
		return e, errEmpty
	}
	return e, nil
}

// formBody describes a form in the API's document, where huma would describe only one that it reads whole.
func formBody(names []string, required ...string) *huma.RequestBody {
	all := map[string]*huma.Schema{
		"type": {Type: huma.TypeString, Description: "One of " + strings.Join(types, ", ")}, "subject": {Type: huma.TypeString, MaxLength: new(longestSubject)},
		"status": {Type: huma.TypeString, Description: "One of " + strings.Join(statuses, ", ")}, "message": {Type: huma.TypeString, MaxLength: new(longestMessage)},
		"critical": {Type: huma.TypeBoolean}, "analysis_hash": {Type: huma.TypeString}, "work_time": {Type: huma.TypeInteger, Description: "Minutes; for staff only"},
	}
	schema := &huma.Schema{Type: huma.TypeObject, Required: required, Properties: map[string]*huma.Schema{
		filesField: {Type: huma.TypeArray, MaxItems: new(mostAttachments), Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}
	for _, name := range names {
		schema.Properties[name] = all[name]
	}
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: schema}}}
}
