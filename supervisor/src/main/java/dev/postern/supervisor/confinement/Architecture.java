package dev.postern.supervisor.confinement;

/** The numbers of the system calls that differ between processors. */
enum Architecture {
    AMD64(0xC000003E, 3, 16, 41, 48, 53, 54, 157, 317),
    ARM64(0xC00000B7, 57, 29, 198, 210, 199, 208, 167, 277);

    /** How seccomp names the native ABI. */
    final int audit;

    final int close;
    final int ioctl;
    final int socket;
    final int shutdown;
    final int socketpair;
    final int setsockopt;
    final int prctl;
    final int seccomp;

    Architecture(
            int audit,
            int close,
            int ioctl,
            int socket,
            int shutdown,
            int socketpair,
            int setsockopt,
            int prctl,
            int seccomp) {
        this.audit = audit;
        this.close = close;
        this.ioctl = ioctl;
        this.socket = socket;
        this.shutdown = shutdown;
        this.socketpair = socketpair;
        this.setsockopt = setsockopt;
        this.prctl = prctl;
        this.seccomp = seccomp;
    }

    /** The images exist for no other processor. */
    static final Architecture CURRENT = System.getProperty("os.arch").equals("aarch64") ? ARM64 : AMD64;
}
