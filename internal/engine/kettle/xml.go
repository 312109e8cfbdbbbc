package kettle

import (
	"bytes"
	"encoding/xml"
	"strconv"
)

// element is an XML element with either text or children. Kettle's files use no attributes.
type element struct {
	name     string
	text     string
	children []element
}

func tag(name string, children ...element) element { return element{name: name, children: children} }

func text(name, value string) element { return element{name: name, text: value} }

func number(name string, value int) element { return text(name, strconv.Itoa(value)) }

func flag(name string, value bool) element {
	if value {
		return text(name, "Y")
	}
	return text(name, "N")
}

// mapped applies a function to each item.
func mapped[From, To any](items []From, change func(From) To) []To {
	changed := make([]To, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func (e element) with(children ...element) element {
	e.children = append(e.children, children...)
	return e
}

// document returns the element as a file.
func (e element) document() []byte {
	file := bytes.NewBufferString(xml.Header)
	encoder := xml.NewEncoder(file)
	encoder.Indent("", " ")
	e.encode(encoder)
	_ = encoder.Flush() // A buffer takes every write.
	return append(file.Bytes(), '\n')
}

// encode cannot fail, since the names are constants and the tags balance.
func (e element) encode(encoder *xml.Encoder) {
	start := xml.StartElement{Name: xml.Name{Local: e.name}}
	_ = encoder.EncodeToken(start)
	_ = encoder.EncodeToken(xml.CharData(e.text))
	for _, child := range e.children {
		child.encode(encoder)
	}
	_ = encoder.EncodeToken(start.End())
}
