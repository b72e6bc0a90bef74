! What belongs to no plan.
module clfilter_library
  use clfilter_c
  use clfilter_errors
  implicit none
  private
  public :: clfilter_version, clfilter_catalogue, clfilter_cache_info, clfilter_clear_cache
  public :: clfilter_export_tuning, clfilter_import_tuning, clfilter_clear_tuning

contains

  function clfilter_version() result(version)
    character(:), allocatable :: version

    version = from_c(clfilterVersion())
  end function

  function json_of(getter, stat, errmsg) result(json)
    procedure(clfilterGetCatalogue) :: getter
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: json
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (getter(0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes), source=c_null_char)
    call report(getter(bytes, text), stat, errmsg)
    json = from_c(text)
  end function

  function clfilter_catalogue(stat, errmsg) result(json)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: json

    json = json_of(clfilterGetCatalogue, stat, errmsg)
  end function

  function clfilter_cache_info(stat, errmsg) result(json)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: json

    json = json_of(clfilterGetCacheInfo, stat, errmsg)
  end function

  subroutine clfilter_clear_cache(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterClearCache(), stat, errmsg)
  end subroutine

  function clfilter_export_tuning(stat, errmsg) result(json)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: json

    json = json_of(clfilterExportTuning, stat, errmsg)
  end function

  subroutine clfilter_import_tuning(json, stat, errmsg)
    character(*), intent(in) :: json
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterImportTuning(to_c(json)), stat, errmsg)
  end subroutine

  subroutine clfilter_clear_tuning(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterClearTuning(), stat, errmsg)
  end subroutine

end module
