/* The budget, at the addresses of Arm's MPS2 AN386 board. The link fails if the firmware outgrows it.
   The stack lies below the statics, so an overflow leaves RAM and faults instead of damaging them. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 192K
  STACK : ORIGIN = 0x20000000, LENGTH = 23K
  RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 64K - LENGTH(STACK)
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
