module checks
  implicit none

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (.not. holds) error stop what
  end subroutine

  subroutine expect_refusal(stat, errmsg, status, words)
    integer, intent(in) :: stat, status
    character(*), intent(in) :: errmsg, words

    call expect(stat == status .and. index(errmsg, words) > 0, "expected '"//words//"', but got: "//trim(errmsg))
  end subroutine

end module
