package testenv

import (
	"bytes"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

// Letter is a mail that has arrived, decoded.
type Letter struct {
	To            []string
	Subject, Body string
}

// Inbox is a mail server on loopback that keeps what it is given.
type Inbox struct {
	// Address is the value for --smtp.
	Address string
	letters chan Letter
}

// SMTP starts an Inbox, which lasts as long as the test.
func SMTP(t *testing.T) *Inbox {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	inbox := &Inbox{"smtp://" + listener.Addr().String(), make(chan Letter, 1000)}
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go inbox.talk(textproto.NewConn(connection))
		}
	}()
	return inbox
}

func (i *Inbox) talk(client *textproto.Conn) {
	defer func() { _ = client.Close() }()
	var to []string
	for answer := "220 loopback"; client.PrintfLine("%s", answer) == nil; {
		line, err := client.ReadLine()
		if err != nil {
			return
		}
		answer = "250 OK"
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "RCPT":
			to = append(to, strings.Trim(strings.TrimPrefix(rest, "TO:"), "<>"))
		case "DATA":
			_ = client.PrintfLine("354 Go on")
			data, _ := client.ReadDotBytes()
			if message, err := mail.ReadMessage(bytes.NewReader(data)); err == nil {
				subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
				body, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
				i.letters <- Letter{to, subject, string(body)}
			}
			to = nil
		case "QUIT":
			answer = "221 Bye"
		}
	}
}

// Next waits for the next letter.
func (i *Inbox) Next(t *testing.T) Letter {
	t.Helper()
	select {
	case letter := <-i.letters:
		return letter
	case <-time.After(30 * time.Second):
		t.Fatal("no mail has arrived")
		return Letter{}
	}
}

// Waiting returns the number of letters that Next has not taken.
func (i *Inbox) Waiting() int { return len(i.letters) }
