services:
  botharness:
    build: .
    restart: unless-stopped
    # Providers' keys, TZ, and other variables of the Host.
    env_file: .env
    ports:
      - 127.0.0.1:7420:7420
    volumes:
      - home:/home/botharness
    cap_drop: [ALL]
    # Docker then allows `pidfd_getfd`, which the sandbox needs. The Host does not hold the capability itself.
    cap_add: [SYS_PTRACE]
    security_opt: [no-new-privileges]
    # The Host waits up to 10 seconds for running tools.
    stop_grace_period: 20s

volumes:
  home:
