/* ---- What the kernel calls in a node, ahead of its definition ---- */

static int qprover__node;

static void qprover__admit_socket(struct qprover__socket *s, int type, bool is_udp, int protocol);
static void qprover__count_datagram(const struct qprover__packet *packet);
static void qprover__inherit(int fd);
static int qprover__refuse_watch(const struct qprover__inode *inode);

static int qprover__connect_stream(struct qprover__socket *s, const void *address, socklen_t length);
static int qprover__shut_stream(struct qprover__socket *s, int how);
static ssize_t qprover__send_bytes(struct qprover__socket *s, const void *data, size_t size, int flags);
static ssize_t qprover__receive_bytes(struct qprover__socket *s, void *buffer, size_t size, int flags, socklen_t *room);
