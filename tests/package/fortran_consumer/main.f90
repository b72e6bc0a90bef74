program consumer
  use clfilter
  implicit none

  print "(a)", clfilter_version()
end program
