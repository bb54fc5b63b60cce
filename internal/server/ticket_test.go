package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/ticket"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/internal/server"
)

// form is a multipart body. A name that starts with @ is that of an attachment.
type form map[string]string

func (f form) encode() (contentType string, body []byte) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for name, value := range f {
		if file, attached := strings.CutPrefix(name, "@"); attached {
			part, _ := writer.CreateFormFile("attachments", file)
			_, _ = io.WriteString(part, value)
		} else {
			_ = writer.WriteField(name, value)
		}
	}
	_ = writer.Close()
	return writer.FormDataContentType(), buffer.Bytes()
}

func (u user) postBytes(path, contentType string, body []byte) (answer ticket.Details, err error) {
	header := http.Header{"Content-Type": {contentType}, api.CSRFHeader: {u.Cookie(api.CSRFCookie)}}
	content, _, err := u.Send(u.Context(), http.MethodPost, path, header, body)
	if err == nil {
		err = json.Unmarshal(content, &answer)
	}
	return answer, err
}

func (u user) postForm(path string, f form) ticket.Details {
	u.Helper()
	contentType, body := f.encode()
	answer, err := u.postBytes(path, contentType, body)
	require.NoError(u, err)
	return answer
}

func (u user) formRefused(expected, path string, f form) {
	u.Helper()
	contentType, body := f.encode()
	_, err := u.postBytes(path, contentType, body)
	assert.Equal(u, expected, outcome(err))
}

func init() {
	moreObjects = append(moreObjects, func(l lab, _ user) {
		l.postForm("tickets/", form{"type": "bug_report", "subject": "secret-subject", "message": "secret-message", "@secret-file": "secret-content"})
		l.do("POST user_feedback/", object{"rating": 1, "message": "secret-opinion"})
	})
}

func TestTickets(t *testing.T) {
	inbox := testenv.SMTP(t)
	config := server.Config{Mail: mail.Config{Server: inbox.Address, From: "panel@example.org", PublicURL: "https://lab.example.org"}}
	eachLabWith(t, config, func(l lab) {
		vera, sue, root := l.addUser("vera", identity.Viewer, "lab"), l.addUser("sue", identity.Support, "desk"), l.addUser("root", identity.SystemAdmin, "desk")
		otto := l.addUser("otto", identity.SiteAdmin, "elsewhere")
		l.exec(`UPDATE users SET email = username || '@example.org', email_confirmed = TRUE`)
		vera.do("PATCH users/me/", object{"preferred_language": "de"})
		told := func(expected ...string) {
			l.Helper()
			var letters []string
			for range expected {
				letter := inbox.Next(l.T)
				assert.NotContains(l, letter.Body, "Doe")
				assert.Contains(l, letter.Body, "https://lab.example.org/panel/#/tickets/1")
				letters = append(letters, strings.TrimSuffix(letter.To[0], "@example.org")+strings.TrimPrefix(letter.Subject, "Variantry"))
			}
			assert.ElementsMatch(l, expected, letters)
		}
		const one, reply = "tickets/1/", "tickets/1/reply/"
		path, _ := l.analyse("S1")
		hash := strings.Split(path, "/")[1]
		otto.formRefused("404 not_found", "tickets/", form{"type": "bug_report", "subject": "Theirs", "message": "x", "analysis_hash": hash})
		opened := l.postForm("tickets/", form{
			"type": "analysis_request", "subject": " Reanalyse  Doe ", "message": "For J. Doe\r\n<b>", "analysis_hash": hash, "@..\\Größe\u202e.html": "<script>",
		})
		assert.Equal(l, []any{"open", "Reanalyse Doe", hash, "For J. Doe\n<b>", true, []string{"closed"}},
			[]any{opened.Status, opened.Subject, opened.AnalysisHash, opened.Messages[0].Message, opened.Watching, opened.Statuses})
		told("sue: Ticket #1 was opened", "root: Ticket #1 was opened")

		// Staff see the ticket and its file, and of the analysis only the id. Another site sees nothing.
		seen := ask[ticket.Details](sue, "GET "+one, nil)
		assert.Equal(l, []any{"", int64(1), true}, []any{seen.AnalysisHash, *seen.AnalysisID, seen.Unread})
		content, header, err := sue.Send(l.Context(), http.MethodGet, "ticket_attachments/1/", nil, nil)
		require.NoError(l, err)
		assert.Equal(l, []string{"<script>", "application/octet-stream", "attachment; filename*=utf-8''Gr%C3%B6%C3%9Fe.html"},
			[]string{string(content), header.Get("Content-Type"), header.Get("Content-Disposition")})
		otto.refused("404 not_found", "GET "+one, nil)
		otto.refused("404 not_found", "PUT "+one, object{"status": "closed"})
		otto.refused("404 not_found", "GET ticket_attachments/1/", nil)
		otto.formRefused("404 not_found", reply, form{"message": "x"})
		assert.Zero(l, ask[api.List[ticket.Ticket]](otto, "GET tickets/", nil).Count)
		assert.Empty(l, ask[ticket.Info](otto, "GET ticket_info/", nil).Counts)

		l.refused("400 unknown_watcher_error", "PUT "+one, object{"add_watchers": []int{5}})
		l.refused("403 ticket_status_error", "PUT "+one, object{"status": "finished", "subject": "Lost"})
		l.formRefused("403 permission_denied", reply, form{"message": "x", "work_time": "5"})
		l.do("PUT "+one, object{"add_watchers": []int{2}})
		assert.Equal(l, "information_required", sue.postForm(reply, form{"message": "Which genes?", "status": "information_required", "work_time": "15"}).Status)
		told("ada: Ticket #1 needs more information", "vera: Zu Ticket #1 fehlen Angaben")
		asked := ask[ticket.Details](vera, "GET "+one, nil)
		assert.Equal(l, []any{"Reanalyse Doe", 15, "", true, 2}, []any{asked.Subject, asked.WorkTime, asked.Messages[1].CreatedBy, asked.Messages[1].FromStaff, len(asked.Watchers)})
		vera.do("POST "+one+"read/", object{"message_id": asked.Messages[0].ID})
		assert.Equal(l, 1, ask[ticket.Info](vera, "GET ticket_info/", nil).Unread)
		vera.do("POST "+one+"read/", object{"message_id": asked.Messages[1].ID})
		assert.Zero(l, ask[ticket.Info](vera, "GET ticket_info/", nil).Unread)

		vera.do("PUT "+one, object{"remove_watchers": []int{2}})
		assert.Equal(l, "open", l.postForm(reply, form{"@genes.txt": "DEMO7"}).Status)
		told("sue: New reply to ticket #1")
		l.do("PUT "+one, object{"critical": true})
		told("sue: Ticket #1 is critical", "root: Ticket #1 is critical")
		for _, step := range [][2]string{{"received", "was received"}, {"in_progress", "is in progress"}, {"finished", "is finished"}} {
			sue.do("PUT "+one, object{"status": step[0]})
			told("ada: Ticket #1 " + step[1])
		}
		assert.Equal(l, "open", ask[ticket.Details](l.user, "PUT "+one, object{"status": "open"}).Status)
		l.do("PUT "+one, object{"status": "closed"})
		told("sue: Ticket #1 was reopened", "sue: Ticket #1 was closed")
		l.exec(`UPDATE users SET role = 'viewer' WHERE username = 'sue'`) // who watches, and can see it no longer
		assert.Equal(l, "open", l.postForm(reply, form{"message": "One more thing"}).Status)
		told("root: New reply to ticket #1")
		assert.Equal(l, 13, l.count(`river_job WHERE kind = 'mail'`))

		l.exec(`UPDATE users SET email = ''`)
		otto.postForm("tickets/", form{"type": "feature_request", "subject": "100% darker", "message": "Please"})
		for query, expected := range map[string]string{
			"": "1 2 ", "only=critical": "1 ", "only=watched": "", "only=unread": "1 2 ", "type=feature_request": "2 ", "status=closed": "", "status=active": "1 2 ",
			"search=0%25+DARK": "2 ", "search=%232": "2 ", "analysis_id=1": "1 ",
		} {
			var found strings.Builder
			for _, each := range ask[api.List[ticket.Ticket]](root, "GET tickets/?"+query, nil).Results {
				fmt.Fprint(&found, each.ID, " ")
			}
			assert.Equal(l, expected, found.String(), query)
		}
		l.refusesBadTickets()
		l.defersFeedback(root)
	})
}

func (l lab) refusesBadTickets() {
	files, messages := len(l.storedFiles()), l.count(`ticket_messages`)
	many := form{}
	for i := range 11 {
		many[fmt.Sprint("@", i)] = "x"
	}
	l.formRefused("400 too_many_attachments_error", "tickets/1/reply/", many)
	l.formRefused("400 ticket_empty_error", "tickets/1/reply/", form{"message": " \r\n"})
	l.formRefused("400 ticket_length_error", "tickets/1/reply/", form{"message": strings.Repeat("ü", 20001), "@a": "x"})
	l.formRefused("400 validation_error", "tickets/1/reply/", form{"message": "\xff"})
	l.formRefused("400 validation_error", "tickets/1/reply/", form{"message": "x", "mesage": "y"})
	l.formRefused("400 validation_error", "tickets/", form{"type": "wish", "subject": "x", "@a": "x"})
	l.formRefused("400 ticket_subject_error", "tickets/", form{"type": "bug_report", "@a": "x"})
	contentType, body := form{"@a": strings.Repeat("x", 500)}.encode()
	_, err := l.postBytes("tickets/1/reply/", contentType, body[:400])
	assert.Equal(l, "400 validation_error", outcome(err), "a body that breaks off")
	if !l.db.IsPostgres() {
		l.formRefused("413 attachment_size_error", "tickets/1/reply/", form{"@large": strings.Repeat("x", ticket.AttachmentLimit)})
	}
	assert.Equal(l, []int{files, messages}, []int{len(l.storedFiles()), l.count(`ticket_messages`)})
	if !l.db.IsPostgres() {
		sent := l.postForm("tickets/1/reply/", form{"@large": strings.Repeat("x", ticket.AttachmentLimit-1)})
		assert.EqualValues(l, ticket.AttachmentLimit-1, sent.Messages[len(sent.Messages)-1].Attachments[0].Size)
	}
}

func (l lab) defersFeedback(staff user) {
	prompt := func() ticket.Prompt { return ask[ticket.Prompt](l.user, "GET user_feedback/", nil) }
	assert.False(l, prompt().Due, "a new user has no opinion yet")
	l.exec(`UPDATE users SET created_at = 0`)
	for route, until := range map[string]time.Time{"close/": time.Now().UTC().AddDate(0, 0, 7), "dismiss/": time.Now().UTC().AddDate(0, 3, 0), "": time.Now().UTC().AddDate(0, 3, 0)} {
		l.exec(`UPDATE feedback_deferrals SET ask_after = 0`)
		assert.True(l, prompt().Due)
		l.do("POST user_feedback/"+route, object{"rating": 4, "message": "Quick"})
		l.do("POST user_feedback/close/", nil)
		assert.False(l, prompt().Due)
		assert.WithinDuration(l, until, prompt().AskAfter.Time, time.Minute, route)
	}
	given := ask[api.List[ticket.Feedback]](staff, "GET feedback/", nil)
	assert.Equal(l, []any{1, ticket.Opinion{Rating: 4, Message: "Quick"}, "ada"}, []any{given.Count, given.Results[0].Opinion, given.Results[0].CreatedBy})
}
