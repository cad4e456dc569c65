/* ---- The names that the linker sees where a 32-bit target has a 64-bit `time_t` ---- */

#if !defined __QPROVER__ && __SIZEOF_LONG__ == 4 && (defined __USE_TIME_BITS64 || !defined __GLIBC__)

qprover__alias(__time64, qprover__libc_time)
qprover__alias(__clock_gettime64, qprover__libc_clock_gettime)
qprover__alias(__timerfd_gettime64, qprover__libc_timerfd_gettime)
qprover__alias(__timerfd_settime64, qprover__libc_timerfd_settime)
qprover__alias(__clock_nanosleep_time64, qprover__libc_clock_nanosleep)

#ifdef __GLIBC__
qprover__alias(__gettimeofday64, qprover__libc_gettimeofday)
qprover__alias(__timespec_get64, qprover__libc_timespec_get)
qprover__alias(__nanosleep64, qprover__libc_nanosleep)
qprover__alias(__thrd_sleep64, qprover__libc_thrd_sleep)
qprover__alias(__getitimer64, qprover__libc_getitimer)
qprover__alias(__setitimer64, qprover__libc_setitimer)
qprover__alias(__ppoll64, qprover__libc_ppoll)
qprover__alias(__select64, qprover__libc_select)
qprover__alias(__pselect64, qprover__libc_pselect)
qprover__alias(__sendmsg64, qprover__libc_sendmsg)
qprover__alias(__sendmmsg64, qprover__libc_sendmmsg)
qprover__alias(__recvmsg64, qprover__libc_recvmsg)
qprover__alias(__recvmmsg64, qprover__libc_recvmmsg)
qprover__alias(__getsockopt64, qprover__libc_getsockopt)
qprover__alias(__setsockopt64, qprover__libc_setsockopt)
qprover__alias(__epoll_pwait2_time64, qprover__libc_epoll_pwait2)
qprover__alias(__fcntl_time64, qprover__libc_fcntl)
qprover__alias(__ioctl_time64, qprover__libc_ioctl)
qprover__alias(__ppoll64_chk, qprover__libc___ppoll_chk)
#else
qprover__alias(__gettimeofday_time64, qprover__libc_gettimeofday)
qprover__alias(__timespec_get_time64, qprover__libc_timespec_get)
qprover__alias(__nanosleep_time64, qprover__libc_nanosleep)
qprover__alias(__thrd_sleep_time64, qprover__libc_thrd_sleep)
qprover__alias(__getitimer_time64, qprover__libc_getitimer)
qprover__alias(__setitimer_time64, qprover__libc_setitimer)
qprover__alias(__ppoll_time64, qprover__libc_ppoll)
qprover__alias(__select_time64, qprover__libc_select)
qprover__alias(__pselect_time64, qprover__libc_pselect)
qprover__alias(__recvmmsg_time64, qprover__libc_recvmmsg)
#endif

#endif
