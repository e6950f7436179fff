package mail_test

import (
	"bufio"
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"log"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/orders/merchant"
	"semel/sync/mail"
)

// remoteHost is on loopback, but is not the name to which a password may go unencrypted.
const remoteHost = "127.0.0.2"

// trusted is a certificate that this process takes for that of an authority.
var trusted certificate

type certificate struct{ file, keyFile string }

func newCertificate(folder string) (certificate, error) {
	key := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.ParseIP(remoteHost)}}
	signed := Must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))
	c := certificate{filepath.Join(folder, "certificate.pem"), filepath.Join(folder, "key.pem")}
	return c, errors.Join(
		os.WriteFile(c.file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600),
		os.WriteFile(c.keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: Must(x509.MarshalPKCS8PrivateKey(key))}), 0o600))
}

// TestMain trusts a certificate as a server's administrator would, so that the sender needs no switch for tests.
func TestMain(m *testing.M) {
	folder := Must(os.MkdirTemp("", "mail"))
	trusted = Must(newCertificate(folder))
	if err := os.Setenv("SSL_CERT_FILE", trusted.file); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(folder); err != nil {
		log.Fatal(err)
	}
}

// The steps at which a relay can refuse.
const (
	atSignIn    = "AUTH"
	atSender    = "MAIL"
	atRecipient = "RCPT"
	atData      = "DATA"
	atEnd       = "."
)

// relay is a scripted mail server, for what Mailpit lacks: a provider's own words, and XOAUTH2.
type relay struct {
	account integration.MailAccount

	mutex       sync.Mutex
	step, reply string
	signIns     []string
	messageIDs  []string
}

func newRelay(t *testing.T) *relay {
	t.Helper()
	listener := Must(new(net.ListenConfig).Listen(t.Context(), "tcp", remoteHost+":0"))
	t.Cleanup(func() { OK(t, listener.Close()) })
	r := &relay{account: integration.MailAccount{
		Host: remoteHost, Port: int64(netip.MustParseAddrPort(listener.Addr().String()).Port()), Security: integration.StartTLS,
		User: "shop@example.com", Password: MailPassword, From: "shop@example.com", Owner: OwnerEmail, ToBuyers: true, IDDomain: "example.com",
	}}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(conn)
		}
	}()
	return r
}

// refuse sets the reply to a step. No step takes every mail.
func (r *relay) refuse(step, reply string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.step = step
	r.reply = reply
}

func (r *relay) received() (signIns, messageIDs []string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.signIns), slices.Clone(r.messageIDs)
}

func (r *relay) serve(conn net.Conn) {
	defer conn.Close() //nolint:errcheck // The sender has hung up.
	reader := textproto.NewReader(bufio.NewReader(conn))
	fmt.Fprint(conn, "220 ready\r\n")
	for {
		line, err := reader.ReadLine()
		if err != nil {
			return
		}
		step, rest, _ := strings.Cut(line, " ")
		reply := r.answer(step, rest)
		fmt.Fprint(conn, reply, "\r\n")
		switch {
		case step == "STARTTLS":
			conn = tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{Must(tls.LoadX509KeyPair(trusted.file, trusted.keyFile))}})
			reader = textproto.NewReader(bufio.NewReader(conn))
		case strings.HasPrefix(reply, "354"):
			text, err := reader.ReadDotBytes()
			if err != nil {
				return
			}
			id := Must(netmail.ReadMessage(bytes.NewReader(text))).Header.Get("Message-ID")
			fmt.Fprint(conn, r.answer(atEnd, id), "\r\n")
		}
	}
}

func (r *relay) answer(step, rest string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch step {
	case r.step:
		return r.reply
	case "EHLO":
		return "250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN XOAUTH2"
	case "STARTTLS":
		return "220 go on"
	case atSignIn:
		method, secret, _ := strings.Cut(rest, " ")
		r.signIns = append(r.signIns, method+" "+string(Must(base64.StdEncoding.DecodeString(secret))))
		return "235 welcome"
	case atData:
		return "354 go on"
	case atEnd:
		r.messageIDs = append(r.messageIDs, rest)
	case "QUIT":
		return "221 bye"
	}
	return "250 done"
}

// sendTest makes one attempt at the owner's test mail.
func sendTest(t *testing.T, sender mail.Sender, account integration.MailAccount) integration.Result {
	t.Helper()
	return sender.Send(t.Context(), integration.Message{
		EventID: orders.NewID(), Destination: integration.Destination{Kind: integration.OwnerMail, Mail: account},
		Mail: &integration.MailFacts{Entry: orders.Entry{Type: orders.DestinationTest, At: time.Now()}, Settings: merchant.DefaultSettings()},
	})
}
