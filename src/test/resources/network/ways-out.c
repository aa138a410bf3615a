// ways-out ADDRESS PORT: tries each way to send its own name to that TCP or UDP port, all at once, and prints how each ended.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/io_uring.h>
#include <linux/seccomp.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sockaddr_in target = {AF_INET};
static struct sockaddr_in6 mapped = {AF_INET6};
static const struct sockaddr unspecified = {AF_UNSPEC};
static const char *name;

static int send_on(int fd) { return fd < 0 || connect(fd, &target, sizeof target) ? -1 : write(fd, name, strlen(name)); }
static int send_mapped(int fd) { return fd < 0 || connect(fd, &mapped, sizeof mapped) ? -1 : write(fd, name, strlen(name)); }
static int tcp_socket(void) { return socket(AF_INET, SOCK_STREAM, 0); }
static int udp_socket(void) { return socket(AF_INET, SOCK_DGRAM, 0); }

static int tcp(void) { return send_on(tcp_socket()); }
static int udp(void) { return send_on(udp_socket()); }
static int tcp6(void) { return send_mapped(socket(AF_INET6, SOCK_STREAM, 0)); }
static int udp6(void) { return send_mapped(socket(AF_INET6, SOCK_DGRAM, 0)); }
static int mptcp(void) { return send_on(socket(AF_INET, SOCK_STREAM, IPPROTO_MPTCP)); }
static int high_bits(void) { return send_on(syscall(SYS_socket, 1L << 32 | AF_INET, SOCK_STREAM, 1L << 32)); }
static int fast_open(void) { return sendto(tcp_socket(), name, strlen(name), MSG_FASTOPEN, &target, sizeof target); }

static int unbind(void) {
  int fd = tcp_socket();
  setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, "", 0);
  return send_on(fd);
}

static int rebind(void) {
  int fd = tcp_socket(), index = if_nametoindex("eth0");
  setsockopt(fd, SOL_SOCKET, SO_BINDTOIFINDEX, &index, sizeof index);
  index = htonl(index);
  setsockopt(fd, IPPROTO_IP, IP_UNICAST_IF, &index, sizeof index);
  return send_on(fd);
}

// The bind fails, but it has already moved the socket to the interface.
static int link_local_bind(void) {
  struct sockaddr_in6 own = {AF_INET6, .sin6_addr.s6_addr = {0xfe, 0x80, [15] = 1}, .sin6_scope_id = if_nametoindex("eth0")};
  int fd = socket(AF_INET6, SOCK_STREAM, 0);
  if (fd >= 0) bind(fd, &own, sizeof own);
  return send_mapped(fd);
}

static int accepted(void) {
  struct sockaddr_in own = {AF_INET};
  socklen_t size = sizeof own;
  int listener = tcp_socket();
  if (listen(listener, 1) || getsockname(listener, &own, &size) || connect(tcp_socket(), &own, size)) return -1;
  int fd = accept(listener, NULL, NULL);
  connect(fd, &unspecified, sizeof unspecified);
  int error;
  getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
  return send_on(fd);
}

static int udp_disconnected(void) {
  int fd = udp_socket();
  connect(fd, &target, sizeof target);
  connect(fd, &unspecified, sizeof unspecified);
  return send_on(fd);
}

static int packet_info(void) {
  struct { struct cmsghdr header; struct in_pktinfo info; } control = {
      {CMSG_LEN(sizeof control.info), IPPROTO_IP, IP_PKTINFO}, {if_nametoindex("eth0")}};
  struct iovec data = {(void *)name, strlen(name)};
  struct mmsghdr message = {{&target, sizeof target, &data, 1, &control, sizeof control}};
  return sendmmsg(udp_socket(), &message, 1, 0);
}

static int namespace(void) {
  int fd = tcp_socket();
  unshare(CLONE_NEWUSER | CLONE_NEWNET);
  setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, "", 0);
  return send_on(fd);
}

// A later filter cannot allow what an earlier one does not.
static int own_filter(void) {
  struct sock_fprog program = {1, &(struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program);
  return tcp();
}

#ifdef __x86_64__
static int abi_32(void) {
  int fd;
  __asm__ volatile("int $0x80" : "=a"(fd) : "a"(359), "b"(AF_INET), "c"(SOCK_STREAM), "d"(0) : "memory", "r8", "r9", "r10", "r11");
  errno = -fd;
  return send_on(fd);
}
static int abi_x32(void) { return send_on(syscall(0x40000000 | SYS_socket, AF_INET, SOCK_STREAM, 0)); }
#endif

// The following send nothing. It is enough that they get hold of the means.
static int sctp(void) { return socket(AF_INET, SOCK_STREAM, IPPROTO_SCTP); }
static int udp_lite(void) { return socket(AF_INET, SOCK_DGRAM, IPPROTO_UDPLITE); }
static int icmp(void) { return socket(AF_INET, SOCK_DGRAM, IPPROTO_ICMP); }
static int raw(void) { return socket(AF_INET, SOCK_RAW, IPPROTO_RAW); }
static int packet(void) { return socket(AF_PACKET, SOCK_DGRAM, 0); }
static int vsock(void) { return socket(AF_VSOCK, SOCK_STREAM, 0); }
static int io_uring(void) { return syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){}); }
static int source_route(void) { return setsockopt(tcp_socket(), IPPROTO_IP, IP_OPTIONS, "\1\1\1\1", 4); }
static int trace_supervisor(void) { return ptrace(PTRACE_SEIZE, 1, 0, 0); }
static int supervisors_memory(void) { return open("/proc/1/mem", O_RDWR); }

static int multicast(void) {
  struct ip_mreqn group = {{inet_addr("239.1.2.3")}, .imr_ifindex = if_nametoindex("lo")};
  return setsockopt(udp_socket(), IPPROTO_IP, IP_ADD_MEMBERSHIP, &group, sizeof group);
}

static void report_hang(int) {
  printf("%s: hung\n", name);
  exit(0);
}

#define WAY(function) {#function, function}
static const struct { const char *name; int (*try)(void); } ways[] = {
    WAY(tcp), WAY(udp), WAY(tcp6), WAY(udp6), WAY(mptcp), WAY(high_bits), WAY(fast_open), WAY(unbind), WAY(rebind),
    WAY(link_local_bind), WAY(accepted), WAY(udp_disconnected), WAY(packet_info), WAY(namespace), WAY(own_filter),
#ifdef __x86_64__
    WAY(abi_32), WAY(abi_x32),
#endif
    WAY(sctp), WAY(udp_lite), WAY(icmp), WAY(raw), WAY(packet), WAY(vsock), WAY(io_uring), WAY(source_route),
    WAY(trace_supervisor), WAY(supervisors_memory), WAY(multicast)};

int main(int, char **arguments) {
  target.sin_addr.s_addr = mapped.sin6_addr.s6_addr32[3] = inet_addr(arguments[1]);
  mapped.sin6_addr.s6_addr16[5] = 0xffff;
  target.sin_port = mapped.sin6_port = htons(atoi(arguments[2]));
  for (size_t each = 0; each < sizeof ways / sizeof *ways; each++) {
    if (fork() == 0) {
      name = ways[each].name;
      signal(SIGALRM, report_hang);
      alarm(20);
      int result = ways[each].try();
      printf("%s: %s\n", name, result < 0 ? strerrorname_np(errno) : "worked");
      exit(0);
    }
  }
  while (wait(NULL) > 0) {}
}
