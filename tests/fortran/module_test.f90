! Every procedure of the module clfilter. The argument "stop" makes a call fail without `stat`.
program module_test
  use, intrinsic :: iso_c_binding
  use checks
  use clfilter
  implicit none
  type(clfilter_pool) :: pool
  type(clfilter_device) :: device
  character(500) :: errmsg = ""
  integer :: stat

  if (command_argument_count() > 0) call clfilter_import_tuning("not JSON")
  call test_devices()
  call test_layouts()
  call test_addresses()
  call test_host_arrays()
  call test_stages_on_buffers()
  call test_reading_and_changing()
  call test_library()
  call device%close()
  call pool%destroy()

contains

  ! Small integers, which sums keep exact.
  function ramp(nx, ny)
    integer, intent(in) :: nx, ny
    real(c_float) :: ramp(nx, ny)
    integer :: i, j

    ramp = reshape([((real(i*i + 100*j), i=1, nx), j=1, ny)], shape(ramp))
  end function

  logical function same(a, b)
    real(c_float), intent(in) :: a(:, :), b(:, :)

    same = all(abs(a - b) <= 0)
  end function

  subroutine test_devices()
    type(clfilter_device) :: other
    integer :: k

    call pool%create()
    associate (ids => pool%devices())
      do k = 1, size(ids)
        call pool%set_score(ids(k), real(k, c_double))
      end do
      call expect(nint(pool%score(ids(1))) == 1, "a score")
      call pool%set_enabled(ids(1), .false.)
      call expect(.not. pool%is_enabled(ids(1)), "a disabled device")
      call pool%set_enabled(ids(1), .true.)
      call expect(size(pool%ranking()) == size(ids), "the ranking")
      call device%open(pool)
      call expect(c_associated(device%id, ids(1)), "the best device")
    end associate
    call other%use_queue(device%queue)
    call expect(c_associated(other%context, device%context), "a queue's context")
    call expect(len(other%name()) > 0, "a name")
    call other%close()
    call other%finish(stat, errmsg)
    call expect_refusal(stat, errmsg, -36, "CL_INVALID_COMMAND_QUEUE")
  end subroutine

  subroutine test_layouts()
    complex(c_double) :: volumes(0:5, 4, 3, 2)
    type(clfilter_layout) :: layout
    integer(c_size_t) :: bytes

    layout = clfilter_layout(volumes)
    layout = layout%resolved()
    call expect(layout%type == CLFILTER_C128 .and. layout%rank == 3 .and. layout%batch == 2, "an array's type and rank")
    call expect(all(layout%shape == [6, 4, 3]) .and. all(layout%strides == [1, 6, 24]), "x is the fastest axis")
    layout = clfilter_layout(volumes(1:4, :, 3:1:-2, 1))
    call expect(all(layout%shape == [4, 4, 2]) .and. all(layout%strides == [1, 6, -48]), "a section's strides")
    layout = clfilter_layout(CLFILTER_U16, [5, 7], channels=3, batch=2)
    call expect(layout%bytes() == 420, "a layout's bytes")
    layout = clfilter_layout(CLFILTER_F32, [1, 2, 3, 4])
    bytes = layout%bytes(stat, errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "rank")
  end subroutine

  subroutine test_addresses()
    real(c_double), target :: fixed(-2:3, 0:4)
    real(c_double), allocatable, target :: allocated(:, :, :)
    real(c_double), pointer :: pointed(:, :)

    allocate (allocated(4, 7:9, -5:-4))
    pointed(10:, 20:) => fixed(0:2, 1::2)
    call expect_address(clfilter_array(fixed), c_loc(fixed))
    call expect_address(clfilter_array(fixed(1:, 2:)), c_loc(fixed(1, 2)))
    call expect_address(clfilter_array(allocated), c_loc(allocated))
    call expect_address(clfilter_array(allocated(:, 8, -4)), c_loc(allocated(1, 8, -4)))
    call expect_address(clfilter_array(pointed), c_loc(fixed(0, 1)))
  end subroutine

  subroutine expect_address(array, first)
    type(clfilter_array), intent(in) :: array
    type(c_ptr), intent(in) :: first

    call expect(c_associated(array%address, first) .and. array%strides(1) == 1, "an array's first element")
  end subroutine

  subroutine test_host_arrays()
    real(c_float), target :: field(0:7, 0:5), inner(6, 4), turned(4, 6), wide(12, 4)
    real(c_double) :: doubles(6, 4)
    type(clfilter_plan) :: plan

    inner = ramp(6, 4)
    field = -1
    call plan%create(device, "expr f='a + 1000 * x'   ", clfilter_layout(inner), clfilter_layout(field(1:6, 1:4)))
    call plan%run(inner, field(1:6, 1:4), memory=2_c_size_t**24)
    call expect(same(field(1:6, 1:4), inner + spread([0, 1, 2, 3, 4, 5]*1000, 2, 4)), "x is the first index")
    call expect(count(field < 0) == size(field) - size(inner), "the ghost cells stay")

    call plan%run(turned, field(1:6, 1:4), stat=stat, errmsg=errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "input 1 has the shape (4,6)")
    call plan%run(inner, wide(1:6, :), stat=stat, errmsg=errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "(6,4) with the strides (1,12)")
    call plan%run(doubles, field(1:6, 1:4), stat=stat, errmsg=errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "another type")
    call plan%run_arrays([clfilter_array(inner), clfilter_array(inner)], [clfilter_array(field)], pool, stat=stat)
    call expect(stat == CLFILTER_INVALID_PARAMETER, "too many arrays")
    call plan%set_input_layouts(plan%inputs(), [clfilter_layout(wide(::2, :))])
    call plan%run(wide(::2, :), field(1:6, 1:4), stat=stat, errmsg=errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "gaps")
    call plan%destroy()

    call plan%create(device, "gaussian sigma=-1", clfilter_layout(inner), stat=stat, errmsg=errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "sigma")
    call expect(.not. c_associated(plan%handle), "a plan that failed is gone")
  end subroutine

  subroutine test_stages_on_buffers()
    real(c_float) :: a(6, 4), b(0:5, -1:2)
    type(clfilter_plan) :: plan
    type(clfilter_buffer) :: buffer, scratch
    type(clfilterKernelTimes), allocatable :: kernels(:)
    integer :: input, rolled, scaled

    a = ramp(6, 4)
    call plan%create(device)
    call plan%add_constant("gain", 2.0_c_double)
    input = plan%add_input(clfilter_layout(a))
    rolled = plan%add_stage("roll", [input], [clfilter_per_axis("shift", [2, 1])])
    scaled = plan%add_stage("expr", [rolled], [clfilter_parameter("f", "gain * a + b0"), clfilter_parameter("b0", 5)])
    call plan%add_output(scaled)
    call plan%set_in_place(1, input)
    call plan%set_option("profile", "on")
    call plan%bake(device)
    call plan%set_constant("gain", 3.0_c_double)
    call expect(index(plan%describe(device), "pass 1") > 0, "the description")
    call expect(index(plan%info(device), '"passes"') > 0, "the information")

    call buffer%allocate(device, plan%output_layout(1))
    call scratch%allocate(device, plan%scratch_bytes(device))
    call buffer%upload(a)
    call plan%enqueue(device, buffer, buffer, scratch)
    call device%finish()
    call buffer%download(b)
    call expect(same(b, 3*cshift(cshift(a, -2, 1), -1, 2) + 5), "numbers for each axis begin with x")
    allocate (kernels, source=plan%profile())
    call expect(size(kernels) > 0 .and. all(kernels%count == 1) .and. kernels(size(kernels))%pass == size(kernels), &
                "the profile")
    call plan%reset_profile()
    call expect(size(plan%profile()) == 0, "a profile that was reset")

    call buffer%upload(a(1:3, :), stat, errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "contiguous")
    call buffer%upload(ramp(6, 5), stat, errmsg)
    call expect_refusal(stat, errmsg, -30, "CL_INVALID_VALUE")
    call buffer%upload(["text"], stat, errmsg)
    call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "integer, real or complex")
    call buffer%free()
    call scratch%free()
    call plan%destroy()
  end subroutine

  subroutine test_reading_and_changing()
    type(clfilter_plan) :: plan, copy, loaded
    type(clfilter_layout) :: layout
    integer :: input, soft, carried(1), next, loop, found

    call plan%create(device)
    input = plan%add_input(clfilter_layout(CLFILTER_U8, [64, 48]))
    soft = plan%add_pipeline("k = 4; soft = box size=3,5 border=nearest", [input])
    call plan%add_output(soft, clfilter_layout(CLFILTER_F64, [64, 48]))
    call expect(all(plan%halo() == [1, 2, 1, 1, 1]), "the halo begins with the channel and x")
    call plan%set_parameters(soft, [clfilter_per_axis("size", [7.0_c_double, 9.0_c_double]), &
                                    clfilter_parameter("border")])
    carried = plan%begin_loop([soft])
    next = plan%add_stage("sobel", carried, [clfilter_parameter("axis", "x")])
    loop = plan%end_loop([next], 3)
    found = plan%add_pipeline("coordinates capacity=8", [next])
    call expect(plan%columns(found) == "y,x", "a table's columns")

    call copy%copy_from(plan, device)
    call loaded%load(device, copy%json(), allow_code=.false.)
    call expect(loaded%find("soft") == soft, "a named value")
    call expect(all(loaded%outputs() == [soft]), "the outputs")
    call expect(all(nint(loaded%stage_numbers(soft, "size")) == [9, 7]), "a stage's numbers")
    call expect(all(nint(loaded%stage_numbers(loop, "count")) == [3]), "a loop's count")
    call expect(loaded%stage_text(soft, "border") == "reflect", "a restored default")
    call expect(nint(loaded%constant("k")) == 4, "a constant")
    call expect(loaded%option("effort") == "estimate", "an option")
    layout = loaded%output_layout(1)
    call expect(layout%type == CLFILTER_F64 .and. all(layout%shape == [64, 48, 1]), "an output's layout")
    call loaded%set_output_layout(1)
    layout = loaded%output_layout(1)
    call expect(layout%type /= CLFILTER_F64, "a natural type")
    layout = loaded%value_layout(input)
    call expect(layout%type == CLFILTER_U8, "a value's layout")

    call plan%destroy()
    call copy%destroy()
    call loaded%destroy()
    call expect(len(plan%json(stat)) == 0, "the text of a call that failed")
    call expect(clfilter_status_name(stat) == "CLFILTER_INVALID_PLAN", "a status's name")
  end subroutine

  subroutine test_library()
    call expect(verify(clfilter_version(), "0123456789.") == 0, "the version")
    call expect(index(clfilter_catalogue(), '"gaussian"') > 0, "the catalogue")
    call clfilter_clear_cache()
    call expect(index(clfilter_cache_info(), '"entries"') > 0, "the cache")
    call clfilter_clear_tuning()
    call clfilter_import_tuning(clfilter_export_tuning())
  end subroutine

end program
