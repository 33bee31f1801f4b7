// Presses the buttons that keys.hex lists, after typing the bytes of typed.hex, and prints each
// byte on tx. It knows only the documented ports, and four cycles a bit.
module bench;
  parameter TYPED = 1, KEYS = 1, SWITCHES = 0;
  reg clk = 0, rst = 1, rx = 1;
  reg [4:0] buttons = 0;
  reg [7:0] typed [0:TYPED-1];
  reg [2:0] keys [0:KEYS-1];
  reg [7:0] received, previous;
  wire tx;
  wire [7:0] seg_n, led, sw = SWITCHES;
  wire [3:0] an_n;
  integer at, place, heard;
  event screen_ended;

  twenty48 core (clk, rst, buttons[0], buttons[1], buttons[2], buttons[3], buttons[4], sw, rx,
                 tx, seg_n, an_n, led);

  always #1 clk = ~clk;

  always begin
    @(negedge tx) #4;
    for (heard = 0; heard < 8; heard = heard + 1) #8 received[heard] = tx;
    #8 $display("tx %0d", received);
    // The cursor comes back, with ESC [ ? 2 5 h, at the end of a screen.
    if (received == "h" && previous == "5") -> screen_ended;
    previous = received;
  end

  initial begin
    $readmemh("typed.hex", typed);
    $readmemh("keys.hex", keys);
    #8 rst = 0;
    @screen_ended;
    for (at = 0; at < TYPED; at = at + 1) begin
      @(negedge clk) rx = 0;
      for (place = 0; place < 8; place = place + 1) #8 rx = typed[at][place];
      #8 rx = 1;
      @screen_ended;
    end
    for (at = 0; at < KEYS; at = at + 1) begin
      @(negedge clk) buttons = 1 << keys[at];
      #400 buttons = 0;
      @screen_ended;
    end
    $display("led %0d", led);
    $finish;
  end
endmodule
