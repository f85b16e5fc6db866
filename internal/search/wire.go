package search

import "encoding/binary"

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// A decoder reads varints and texts. Past the first fault it returns zeros.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) more() bool { return len(d.data) > 0 }

func (d *decoder) fail() { d.data, d.err = nil, ErrDamaged }

func (d *decoder) number() uint64 {
	value, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return value
}

// below reads a number that must be less than limit.
func (d *decoder) below(limit int) int {
	value := d.number()
	if limit <= 0 || value >= uint64(limit) {
		d.fail()
		return 0
	}
	return int(value)
}

func (d *decoder) signed() int64 {
	zigzag := d.number()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

func (d *decoder) bytes(size uint64) []byte {
	if size > uint64(len(d.data)) {
		d.fail()
		return nil
	}
	taken := d.data[:size]
	d.data = d.data[size:]
	return taken
}

func (d *decoder) text() string { return string(d.bytes(d.number())) }
