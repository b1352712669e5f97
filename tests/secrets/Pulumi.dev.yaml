config:
  demo:login:
    secure: Zq7hunterXK9
  demo:db:
    password: Zq7hunterXK9
  demo:hots: x
