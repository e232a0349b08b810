package hadoopconf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/allot/allot/internal/conffile"
)

const maxDepth = 100

type element struct {
	xml.StartElement
	line     int
	text     []byte
	children []*element
}

func (e *element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// parseXML returns the root of a well-formed document.
func parseXML(path string, data []byte) (*element, error) {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // the byte order mark has had it decoded
		}
		return charset.NewReaderLabel(label, input)
	}
	doc := document{namespaces: map[string]bool{"": true}}
	for {
		line, _ := decoder.InputPos()
		atStart := decoder.InputOffset() == 0
		token, err := decoder.Token()
		switch {
		case err == nil:
			err = doc.add(token, line, atStart)
		case !errors.Is(err, io.EOF):
			line, _ = decoder.InputPos()
			err = syntaxError(err)
		case doc.root != nil:
			return doc.root, nil
		default:
			err = errors.New("the file is empty of XML: it needs at least <configuration/>")
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
}

// syntaxError rewords the decoder's error where it would quote a value, which may be a secret.
func syntaxError(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return err
	case strings.HasPrefix(syntax.Msg, "invalid character entity"):
		return errors.New("not well-formed XML: a bare & or an unknown entity; write & as &amp;")
	case strings.HasPrefix(syntax.Msg, "invalid XML name"), strings.HasPrefix(syntax.Msg, "element <"):
		return errors.New("not well-formed XML: a tag is misspelt or closed out of turn, or a < is not written as &lt;")
	case syntax.Msg == "invalid UTF-8":
		return errNotUTF8
	}
	return errors.New("not well-formed XML: " + syntax.Msg)
}

var errNotUTF8 = errors.New("bytes that are not valid UTF-8: save the file as UTF-8, or declare its encoding")

// document builds the tree, and makes the checks of well-formedness that encoding/xml leaves out.
type document struct {
	root       *element
	open       []*element
	namespaces map[string]bool
}

func (d *document) add(token xml.Token, line int, atStart bool) error {
	switch t := token.(type) {
	case xml.StartElement:
		return d.start(&element{StartElement: t.Copy(), line: line})
	case xml.EndElement:
		d.open = d.open[:len(d.open)-1]
	case xml.CharData:
		if len(d.open) > 0 {
			parent := d.open[len(d.open)-1]
			parent.text = append(parent.text, t...)
		} else if conffile.Trim(string(t)) != "" {
			return errors.New("not well-formed XML: text outside the root element")
		}
	case xml.Comment:
		if !utf8.Valid(t) {
			return errNotUTF8
		}
	case xml.ProcInst:
		if strings.EqualFold(t.Target, "xml") && !atStart {
			return errors.New("not well-formed XML: nothing may come before <?xml, not even a blank line")
		}
	case xml.Directive:
		if bytes.Contains(t, []byte("<!ENTITY")) {
			return errors.New("a DTD entity is declared, and entities are not expanded: use ${...} or an XInclude instead")
		}
	}
	return nil
}

func (d *document) start(e *element) error {
	for _, a := range e.Attr {
		if a.Name.Space == "xmlns" || a.Name.Local == "xmlns" {
			d.namespaces[a.Value] = true
		}
	}
	switch {
	case !d.namespaces[e.Name.Space]:
		return fmt.Errorf("not well-formed XML: no xmlns declares the prefix %s", conffile.Quote(e.Name.Space))
	case len(d.open) >= maxDepth:
		return fmt.Errorf("elements are nested more than %d deep", maxDepth)
	case len(d.open) > 0:
		parent := d.open[len(d.open)-1]
		parent.children = append(parent.children, e)
	case d.root != nil:
		return errors.New("not well-formed XML: a second root element")
	default:
		d.root = e
	}
	d.open = append(d.open, e)
	return nil
}
