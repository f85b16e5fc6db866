package api

// GetNotice asks what the agent should be told unasked. Most often that is nothing.
const GetNotice Method[NoticeArgs, string] = "notice"

// MayNotice asks whether an edit of some files, given by their absolute paths, could
// have a notice. It spares most edits the sending of their payload.
const MayNotice Method[[]string, bool] = "may-notice"

// NoticeArgs are the two parts of the hook's delivery, which need not be in the spool yet.
type NoticeArgs struct {
	Head    []byte `json:"head"`
	Payload []byte `json:"payload"`
}
